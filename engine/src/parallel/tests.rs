#![expect(unsafe_code, reason = "tests of `UnsafeColumn`")]

use std::panic::{AssertUnwindSafe, catch_unwind, panic_any};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::helpers::with_team;
use super::slices::{atomics, pick};
use super::team::Team;
use super::unsafe_column::{Offsets, UnsafeColumn};
use crate::simd::{Arithmetic, Backend, Float4, Lanes, Portable, Simd, WIDTH, kernel};

/// Lengths with no task, one task, fewer tasks than workers, and the most tasks.
const LENGTHS: [usize; 6] = [0, 1, 7, 9, 100, 1001];
const GRAIN: usize = 4;

fn on_teams_of_every_size(test: impl Fn(Team) + Sync) {
    for workers in [1, 2, 3, 8] {
        with_team(&mut None, workers, &mut |team| test(team));
    }
}

fn panics<R>(call: impl FnOnce() -> R) -> bool {
    catch_unwind(AssertUnwindSafe(call)).is_err()
}

#[test]
fn each_item_is_visited_once_with_its_index() {
    on_teams_of_every_size(|team| {
        for len in LENGTHS {
            let mut items = vec![0; len];
            team.each_mut(&mut items, |index, item| *item += index + 1);
            assert!(items.into_iter().eq(1..=len));
        }
    });
}

#[test]
fn each_row_of_the_range_is_written_once_and_no_other_is() {
    on_teams_of_every_size(|team| {
        for len in LENGTHS {
            let range = 3..3 + len;
            let mut indices = vec![0; len + 5];
            let mut visits = vec![0u8; len + 9];
            team.ranges_mut(range.clone(), GRAIN, (&mut indices, &mut visits[..]), |rows, (indices, visits)| {
                assert_eq!([indices.len(), visits.len()], [rows.len(); 2]);
                for (index, row) in rows.enumerate() {
                    indices[index] += row;
                    visits[index] += 1;
                }
            });
            for row in 0..indices.len() {
                assert_eq!((indices[row], visits[row]), if range.contains(&row) { (row, 1) } else { (0, 0) });
            }
        }
    });
}

#[test]
fn each_part_of_a_phase_runs_once_after_all_parts_of_the_one_before() {
    on_teams_of_every_size(|team| {
        let done: Vec<AtomicUsize> = (0..team.workers()).map(|_| AtomicUsize::new(0)).collect();
        team.phases(200, |phase, part| {
            assert!(done.iter().all(|done| (phase..=phase + 1).contains(&done.load(Relaxed))));
            assert_eq!(done[part].fetch_add(1, Relaxed), phase);
        });
        assert!(done.iter().all(|done| done.load(Relaxed) == 200));
    });
}

#[test]
fn a_panic_in_a_phase_reaches_the_caller_and_the_team_goes_on() {
    on_teams_of_every_size(|team| {
        for failing in 0..team.workers() {
            assert!(panics(|| team.phases(5, |phase, part| assert!((phase, part) != (2, failing) && phase < 3))));
        }
        let calls = AtomicUsize::new(0);
        team.phases(5, |_, _| _ = calls.fetch_add(1, Relaxed));
        assert_eq!(calls.into_inner(), 5 * team.workers());
    });
}

#[test]
fn six_columns_keep_their_places_in_the_tuple() {
    on_teams_of_every_size(|team| {
        let mut columns = [(); 6].map(|()| vec![0; 50]);
        let [a, b, c, d, e, f] = &mut columns;
        team.ranges_mut(0..50, GRAIN, (a, b, c, d, e, f), |_, (a, b, c, d, e, f)| {
            for (place, column) in [a, b, c, d, e, f].into_iter().enumerate() {
                column.fill(place);
            }
        });
        assert_eq!(columns, [0, 1, 2, 3, 4, 5].map(|place| vec![place; 50]));
    });
}

#[test]
fn outputs_come_back_in_the_order_of_their_ranges() {
    on_teams_of_every_size(|team| {
        let mut outputs: Vec<Vec<usize>> = Vec::new();
        for len in LENGTHS.into_iter().rev() {
            let mut column: Vec<usize> = (0..len + 2).collect();
            let filled = team.collect_mut(2..len + 2, GRAIN, &mut column, &mut outputs, |rows, column, output| {
                assert!(column.iter().copied().eq(rows));
                *output = column.to_vec();
            });
            assert!(filled.concat().into_iter().eq(2..len + 2));
        }
    });
}

#[test]
fn lists_start_empty_and_are_joined_in_order() {
    on_teams_of_every_size(|team| {
        let mut lists = Vec::new();
        for len in LENGTHS.into_iter().rev() {
            let mut column: Vec<usize> = (0..len + 2).collect();
            let joined = team.list_mut(2..len + 2, GRAIN, &mut column, &mut lists, |_, column, list| {
                list.extend(column.iter_mut().map(std::mem::take));
            });
            assert!(joined.iter().copied().eq(2..len + 2));
            assert_eq!(column.iter().sum::<usize>(), 1);
            assert!(team.list(len, GRAIN, &mut lists, |rows, list| list.extend(rows)).iter().copied().eq(0..len));
        }
    });
}

#[test]
fn a_column_that_is_too_short_panics() {
    on_teams_of_every_size(|team| {
        let (mut long, mut short) = (vec![0; 100], vec![0; 99]);
        assert!(panics(|| team.ranges_mut(0..100, GRAIN, (&mut long, &mut short), |_, _| {})));
    });
}

#[test]
fn tasks_can_scatter_through_atomics() {
    on_teams_of_every_size(|team| {
        let mut column = vec![0; 100];
        let cells = atomics(&mut column);
        team.run(100, |task, _| cells[99 - task].store(task as u32, Relaxed));
        assert!(column.into_iter().eq((0..100).rev()));
    });
}

#[test]
#[cfg(feature = "parallel")]
fn a_loop_inside_a_loop_panics_and_leaves_the_team_usable() {
    with_team(&mut None, 2, &mut |team| {
        assert!(panics(|| team.run(2, |_, _| team.run(2, |_, _| unreachable!()))));
        let calls = AtomicUsize::new(0);
        team.run(2, |_, _| Team::SOLO.run(3, |_, _| _ = calls.fetch_add(1, Relaxed)));
        assert_eq!(calls.into_inner(), 6);
    });
}

#[test]
fn no_panic_payload_is_dropped_while_tasks_remain() {
    static STARTED: AtomicUsize = AtomicUsize::new(0);
    static STARTED_AT_FIRST_DROP: AtomicUsize = AtomicUsize::new(usize::MAX);
    struct Payload;
    impl Drop for Payload {
        fn drop(&mut self) {
            STARTED_AT_FIRST_DROP.fetch_min(STARTED.load(Relaxed), Relaxed);
        }
    }
    with_team(&mut None, 2, &mut |team| {
        assert!(panics(|| team.run(8, |_, _| {
            STARTED.fetch_add(1, Relaxed);
            panic_any(Payload);
        })));
    });
    assert_eq!(STARTED_AT_FIRST_DROP.load(Relaxed), STARTED.load(Relaxed));
}

#[test]
fn a_gather_and_a_scatter_change_only_their_rows() {
    let picked = [9, 0, 4, 2, 11, 7, 5, 1];
    let numbered = |row: u32| [0.0, 0.25, 0.5, 0.75].map(|part| row as f32 + part);
    for simd in [Simd::Avx512, Simd::Avx2, Simd::Portable] {
        let mut rows: Vec<Float4> = (0..12).map(numbered).collect();
        let column = UnsafeColumn::new(&mut rows);
        let offsets = Offsets::new(&picked, 12);
        kernel!(Backend::choose(simd), L => {
            // SAFETY: the offsets were made for this column, and nothing else uses it.
            let [a, b, c, d] = unsafe { column.gather::<L>(|_| &offsets) };
            // SAFETY: as above.
            unsafe { column.scatter(&offsets, L::to_rows([d, c, b, a + L::splat(100.0)])) };
        });
        for row in 0..12 {
            let [a, b, c, d] = numbered(row);
            assert_eq!(rows[row as usize], if picked.contains(&row) { [d, c, b, a + 100.0] } else { [a, b, c, d] });
        }
    }
}

#[test]
fn rows_out_of_bounds_are_refused() {
    let mut rows = [[0.0f32; 4]; WIDTH];
    let last_is_outside = [0, 1, 2, 3, 4, 5, 6, 8];
    assert!(panics(|| pick(&rows, &last_is_outside)));
    assert!(panics(|| Offsets::new(&last_is_outside, 8)));
    assert!(panics(|| Offsets::new(&[0; WIDTH], 1 << 28)));
    let column = UnsafeColumn::new(&mut rows);
    // SAFETY: no two references are in use at once.
    unsafe {
        assert!(!panics(|| column.slice_mut(0..8)));
        assert!(panics(|| column.slice_mut(0..9)));
        assert!(panics(|| column.get(8)));
        assert!(panics(|| column.get_mut(8)));
        assert!(panics(|| column.pick(&last_is_outside)));
    }
    if cfg!(debug_assertions) {
        let offsets = Offsets::new(&last_is_outside, 9);
        // SAFETY: in a debug build, both panic before they touch a row.
        unsafe {
            assert!(panics(|| column.gather::<Portable>(|_| &offsets)));
            assert!(panics(|| column.scatter(&offsets, [[0.0; 4]; WIDTH])));
        }
    }
}
