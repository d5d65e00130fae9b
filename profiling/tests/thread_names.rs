//! The names that `thread!` gives. Tracy passes them on to the system, from which Linux lets a test read them.
#![cfg(all(feature = "tracy", target_os = "linux"))]

use std::collections::HashSet;
use std::thread::Builder;

fn system_name() -> String {
    std::fs::read_to_string("/proc/thread-self/comm").unwrap().trim_end().to_owned()
}

/// The name of a new thread after it has helped as worker 1, which must last when it helps as another worker.
fn name_after_helping(own: Option<&str>) -> String {
    let help = || {
        sweep2d_profiling::thread!(1);
        let name = system_name();
        sweep2d_profiling::thread!(2);
        assert_eq!(system_name(), name);
        name
    };
    let builder = own.map_or_else(Builder::new, |name| Builder::new().name(name.to_owned()));
    builder.spawn(help).unwrap().join().unwrap()
}

#[test]
fn no_two_threads_get_one_name() {
    let own_names = [Some("sweep2d 2"), None, None, Some("pool"), Some("pool"), Some("pool"), None];
    let names = own_names.map(name_after_helping);
    assert_eq!(HashSet::from(names.clone()).len(), names.len(), "{names:?}");
    assert_eq!(names[3], "pool", "a thread keeps its own name if that is free");
    for (name, own) in names.iter().zip(own_names) {
        assert!(name.starts_with(own.unwrap_or("sweep2d ")), "{names:?}");
    }
}
