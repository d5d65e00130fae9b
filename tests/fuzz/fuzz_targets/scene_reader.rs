//! Any bytes are either refused in one short line, or read as a scene that survives being written and read again.

#![no_main]

use sweep2d_scenes::Scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Scene::read(bytes) {
        Ok(scene) => assert_eq!(Scene::read(scene.to_json()), Ok(scene)),
        Err(error) => {
            let message = error.to_string();
            assert!(message.len() < 10_000 && !message.contains(char::is_control), "{message}");
        }
    }
});
