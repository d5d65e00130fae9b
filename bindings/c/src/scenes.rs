//! Scene files and the built-in scenes.

use std::ffi::{CString, c_char, c_void};
use std::mem;
use std::sync::{Arc, LazyLock};

use sweep2d::World;
use sweep2d_scenes::{Framing, Run, Scene, builtin};

use crate::boundary::{
    Failure, Mirror, Output, Result, call, create, edit, get, slice, sw2_bytes, sw2_status, text, value,
};
use crate::values::{sw2_body, sw2_joint, sw2_position};
use crate::world::{Instance, sw2_world};

/// The names and the actions of the scene that a world came from, if it did. Clones share them until an action runs.
#[derive(Clone, Default)]
pub struct Script {
    /// Its own world is an empty one, for which the real one is swapped in when it is needed.
    run: Option<Arc<Run>>,
    steps: u64,
}

impl From<sweep2d_scenes::Error> for Failure {
    fn from(error: sweep2d_scenes::Error) -> Self {
        Self::new(sw2_status::SW2_BAD_FILE, &error)
    }
}

impl Script {
    fn start(scene: &Scene) -> Result<Instance> {
        let mut run = Run::editable(scene)?;
        Ok(Instance::new(mem::take(run.world_mut()), Self { run: Some(Arc::new(run)), steps: scene.steps }))
    }

    fn with_run<T>(&mut self, world: &mut World, work: impl FnOnce(&mut Run) -> T) -> Option<T> {
        let run = Arc::make_mut(self.run.as_mut()?);
        mem::swap(world, run.world_mut());
        let result = work(run);
        mem::swap(world, run.world_mut());
        Some(result)
    }

    /// Whether an action comes before the world's next step.
    pub fn is_due(&self, world: &World) -> bool {
        self.run.as_ref().and_then(|run| run.next_action()).is_some_and(|step| step <= world.step_count())
    }

    /// Carries out the actions that are due.
    pub fn act(&mut self, world: &mut World) -> Result {
        if self.is_due(world) {
            self.with_run(world, Run::act).transpose()?;
        }
        Ok(())
    }
}

/// A scene that needs no file. Its text lasts for good.
#[repr(C)]
pub struct sw2_builtin {
    pub name: *const c_char,
    /// What it is for: "suite", "workload", "general", "stress", "feature" or "machine".
    pub group: *const c_char,
    /// One line on what happens in it.
    pub about: *const c_char,
}

/// A box in the world.
#[repr(C)]
pub struct sw2_view {
    pub low: sw2_position,
    pub high: sw2_position,
}

/// Makes a world from the bytes of a scene file. It plays the scene's actions as it steps, also in a clone and after a restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_world_from_scene(
    data: *const c_void,
    length: usize,
    out: *mut *mut sw2_world,
) -> sw2_status {
    create(out, || Script::start(&Scene::read(slice(data.cast::<u8>(), length, "data")?)?))
}

/// Does as `sw2_world_from_scene` for a built-in scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_world_from_builtin(name: *const c_char, out: *mut *mut sw2_world) -> sw2_status {
    create(out, || {
        let name = text(name, "name")?;
        let hint = || builtin::nearest(name).map(|nearest| format!("; did you mean {nearest:?}?")).unwrap_or_default();
        let unknown = || Failure::bad_value(format_args!("there is no built-in scene called {name:?}{}", hint()));
        Script::start(&builtin::find(name).ok_or_else(unknown)?)
    })
}

/// How many built-in scenes there are.
#[unsafe(no_mangle)]
pub extern "C" fn sw2_builtin_count() -> usize {
    builtin::ALL.len()
}

/// Describes a built-in scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_builtin(index: usize, out: *mut sw2_builtin) -> sw2_status {
    static TEXTS: LazyLock<Vec<[CString; 3]>> = LazyLock::new(|| {
        let texts = |scene: &builtin::Builtin| {
            let group = format!("{:?}", scene.group).to_ascii_lowercase();
            [scene.name, &group, scene.about].map(|text| CString::new(text).unwrap_or_default())
        };
        builtin::ALL.iter().map(texts).collect()
    });
    call(|| {
        let unknown = || Failure::bad_value(format_args!("there is no built-in scene at index {index}"));
        let [name, group, about] = TEXTS.get(index).ok_or_else(unknown)?.each_ref().map(|text| text.as_ptr());
        Output::required(out).map(|out| out.set(|| sw2_builtin { name, group, about }))
    })
}

/// The `steps` of the scene that the world came from, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_scene_steps(world: *const sw2_world) -> u64 {
    value(world, |world| world.script.steps)
}

/// Finds a body by its name in the world's scene. If there is none now, `out` gets a null handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_find_named_body(
    world: *mut sw2_world,
    name: *const c_char,
    out: *mut sw2_body,
) -> sw2_status {
    edit(world, |Instance { world, script, .. }| {
        let (out, name) = (Output::required(out)?, text(name, "name")?);
        out.set(|| script.with_run(world, |run| run.body(name).map(|body| body.id())).flatten().into());
        Ok(())
    })
}

/// Finds a joint by its name in the world's scene. If there is none now, `out` gets a null handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_find_named_joint(
    world: *mut sw2_world,
    name: *const c_char,
    out: *mut sw2_joint,
) -> sw2_status {
    edit(world, |Instance { world, script, .. }| {
        let (out, name) = (Output::required(out)?, text(name, "name")?);
        out.set(|| script.with_run(world, |run| run.joint(name)).flatten().into());
        Ok(())
    })
}

/// A body's name in the world's scene, even after it is removed. The text is empty if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_name(world: *const sw2_world, body: sw2_body, out: *mut sw2_bytes) -> sw2_status {
    get(world, out, |world| {
        let id = body.to_engine()?;
        Ok(world.script.run.as_ref().and_then(|run| run.body_name(id)).unwrap_or_default().to_owned())
    })
}

/// A joint's name in the world's scene, even after it is removed. The text is empty if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_get_name(
    world: *const sw2_world,
    joint: sw2_joint,
    out: *mut sw2_bytes,
) -> sw2_status {
    get(world, out, |world| {
        let id = joint.to_engine()?;
        Ok(world.script.run.as_ref().and_then(|run| run.joint_name(id)).unwrap_or_default().to_owned())
    })
}

/// The text of a scene file that would make the world's settings, bodies and joints again as they are now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_write_scene(world: *const sw2_world, out: *mut sw2_bytes) -> sw2_status {
    get(world, out, |world| {
        let run = world.script.run.as_ref();
        Ok(Scene::from_named_world(world, |id| run?.body_name(id), |id| run?.joint_name(id))?.to_json())
    })
}

/// A box for a camera, around what moves and the scenery near it, now and over the next steps. Those are taken in a copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_view(world: *const sw2_world, steps: u32, out: *mut sw2_view) -> sw2_status {
    get(world, out, |Instance { world, script, .. }| {
        let (mut framing, mut world, mut script) = (Framing::new(world), world.clone(), script.clone());
        framing.include(&world);
        for _ in 0..steps {
            script.act(&mut world)?;
            world.step();
            framing.include(&world);
        }
        let [low, high] = framing.view().map(Into::into);
        Ok(sw2_view { low, high })
    })
}
