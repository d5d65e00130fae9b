//! A step shares its threads with the program around it.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rayon::prelude::*;
use sweep2d::{Body, Error, Hooks, Settings, Shape, ShapeTag, Sharing, World};

use crate::support::{on_threads, run};

/// Enough bodies for several threads. The first few have hooks.
fn busy_world() -> World {
    let mut world = World::with_settings(Settings::default().sleep(false)).unwrap();
    world.set_sharing(Sharing::Always);
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(4000.0, 1.0))).unwrap();
    for index in 0..1500 {
        let shape = Shape::rectangle(1.0, 1.0).hooks(index < 4);
        world.insert(Body::dynamic().at([f64::from(index) * 1.2 - 900.0, 0.5]).shape(shape)).unwrap();
    }
    world
}

struct Calling<F>(F);

impl<F: FnMut() + Send> Hooks for Calling<F> {
    fn filter(&mut self, _: ShapeTag, _: ShapeTag) -> bool {
        (self.0)();
        true
    }
}

/// The hash after some steps whose hooks make this call.
fn hash_with_hooks(call: impl FnMut() + Send) -> u64 {
    let (mut world, mut hooks) = (busy_world(), Calling(call));
    (0..10).for_each(|_| world.step_with(&mut hooks));
    world.hash()
}

/// Fails, where the test would otherwise never end.
fn without_hanging<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(job()));
    receiver.recv_timeout(Duration::from_secs(300)).expect("the step hangs")
}

#[test]
fn a_hook_can_use_every_thread_of_the_pool() {
    let expected = on_threads(1, || hash_with_hooks(|| ()));
    let broadcasting = || hash_with_hooks(|| assert!(!rayon::broadcast(|_| ()).is_empty()));
    assert_eq!(without_hanging(move || on_threads(2, broadcasting)), expected);
    assert_eq!(without_hanging(broadcasting), expected);
}

#[test]
fn two_worlds_can_step_at_once_with_hooks_that_use_the_pool() {
    let expected = on_threads(1, || hash_with_hooks(|| ()));
    let summing = || hash_with_hooks(|| assert_eq!((0..1000).into_par_iter().sum::<u32>(), 499_500));
    assert_eq!(without_hanging(move || on_threads(2, || rayon::join(summing, summing))), (expected, expected));
    let outside = move || [summing; 3].map(std::thread::spawn).map(|thread| thread.join().unwrap());
    assert_eq!(without_hanging(outside), [expected; 3]);
}

#[test]
fn a_step_inside_the_pool_runs_nobody_else_s_jobs() {
    let (is_stepping, intrusions) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    on_threads(2, || {
        let (mut world, leader) = (busy_world(), rayon::current_thread_index());
        let mut hooks = Calling(|| {
            let (is_stepping, intrusions) = (Arc::clone(&is_stepping), Arc::clone(&intrusions));
            rayon::spawn(move || {
                intrusions.fetch_add(
                    usize::from(is_stepping.load(SeqCst) && rayon::current_thread_index() == leader),
                    SeqCst,
                );
            });
        });
        is_stepping.store(true, SeqCst);
        (0..30).for_each(|_| world.step_with(&mut hooks));
        is_stepping.store(false, SeqCst);
        assert_eq!(world.stats().threads, 2);
    });
    assert_eq!(intrusions.load(SeqCst), 0);
}

#[test]
fn a_world_keeps_to_its_cap_on_threads() {
    let mut world = busy_world();
    assert!(matches!(world.set_max_threads(0), Err(Error::OutOfRange { what: "max_threads", .. })));
    let hashes = [(1, 1), (2, 2), (usize::MAX, 4)].map(|(cap, expected)| {
        world.set_max_threads(cap).unwrap();
        let mut clone = world.clone();
        on_threads(4, || run(&mut clone, 3));
        assert_eq!((clone.max_threads(), clone.stats().threads), (cap, expected));
        clone.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn by_default_a_world_tries_stepping_alone_and_uses_no_more_threads_than_cores() {
    assert_eq!(World::new().sharing(), Sharing::Auto);
    let cores = std::thread::available_parallelism().unwrap().get();
    let (mut world, mut alone) = (busy_world(), busy_world());
    world.set_sharing(Sharing::Auto);
    let threads: Vec<usize> = on_threads(cores + 2, || {
        let step = |_| {
            world.step();
            world.stats().threads
        };
        (0..40).map(step).collect()
    });
    assert!(threads.contains(&1) && threads.iter().all(|&count| count <= cores), "{threads:?}");
    assert_eq!(threads[0] > 1, cores > 1);
    on_threads(1, || run(&mut alone, 40));
    assert_eq!(world.hash(), alone.hash());
}

/// The global pool starts once in a process, so this test runs itself again, with stacks that are too large to make.
#[test]
fn a_step_goes_on_alone_if_threads_cannot_start() {
    const HUGE_STACK: &str = "1152921504606846976";
    if std::env::var("RUST_MIN_STACK").is_ok_and(|size| size == HUGE_STACK) {
        let mut world = busy_world();
        run(&mut world, 2);
        return assert_eq!(world.stats().threads, 1);
    }
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "threads::a_step_goes_on_alone_if_threads_cannot_start", "--nocapture"])
        .envs([("RUST_MIN_STACK", HUGE_STACK), ("RAYON_NUM_THREADS", "2")])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed") && output.stderr.is_empty(), "{output:?}");
}

#[cfg(target_arch = "x86_64")]
mod float_modes {
    use sweep2d::{Warning, World};

    use super::busy_world;
    use crate::support::{on_threads, reloaded, run};

    const DEFAULT: u32 = 0x1f80;
    const FLUSH_TO_ZERO: u32 = DEFAULT | 1 << 15;
    const DENORMALS_ARE_ZERO: u32 = DEFAULT | 1 << 6;
    const ROUND_DOWN: u32 = DEFAULT | 1 << 13;
    const ROUND_UP: u32 = DEFAULT | 2 << 13;

    #[expect(unsafe_code, reason = "only an instruction sets the mode")]
    fn set_mode(mode: u32) {
        // SAFETY: this changes only how this thread rounds, as a host program's audio library would.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const mode) };
    }

    #[test]
    fn a_thread_that_computes_differently_gets_a_warning() {
        for mode in [FLUSH_TO_ZERO, DENORMALS_ARE_ZERO, ROUND_DOWN, ROUND_UP, DEFAULT] {
            let mut world = World::new();
            set_mode(mode);
            world.step();
            set_mode(DEFAULT);
            assert_eq!(reloaded(&world).warnings(), if mode == DEFAULT { &[][..] } else { &[Warning::FloatMode] });
        }
    }

    #[test]
    fn such_a_thread_does_not_help() {
        let hash = |helper_mode| {
            rayon::broadcast(|_| set_mode(helper_mode));
            set_mode(DEFAULT);
            let mut world = busy_world();
            run(&mut world, 30);
            world.hash()
        };
        assert_eq!(on_threads(2, || hash(ROUND_UP)), on_threads(1, || hash(DEFAULT)));
    }
}
