//! Many worlds that step in one call.

use std::fmt;

use super::length::{check_length, row_width};
use super::selection::Selection;
use super::tasks::Tasks;
use crate::definition::limits::MAX_WORLDS;
use crate::definition::{Result, check};
use crate::parallel::Spares;
use crate::step::{BUNDLE_WORLDS, Bundle, prefetch_for_calls};
use crate::world::core::World;

/// The fewest steps of a body that are worth a task.
const STEP_GRAIN: usize = 128;

/// Many worlds, which step together on all threads of the caller's rayon pool.
///
/// Each world gets the bits that it would get alone, and they can differ in any way. Small worlds with equal
/// [`Settings`](crate::Settings) share the solver's lanes and all scratch memory, so a batch of them is much faster and
/// smaller than a list.
///
/// A slice of values has one *row* for each world, end to end.
///
/// ```
/// use sweep2d::{Batch, Body, Position, Shape, World};
///
/// let mut template = World::new();
/// let ball = template.insert(Body::dynamic().shape(Shape::circle(0.5)))?;
/// let mut batch = Batch::new(&template, 3)?;
/// batch.set_velocities(&[ball], &[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]])?;
/// batch.step(60);
/// batch.reset(&template, &[false, true, false])?;
///
/// let mut positions = [Position::ORIGIN; 3];
/// batch.read(&mut positions, |_, world, row| world.read_positions(&[ball], row))?;
/// assert_eq!(positions.map(|position| position.x.round()), [0.0, 0.0, 2.0]);
/// # Ok::<(), sweep2d::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Batch {
    worlds: Vec<World>,
    tasks: Tasks,
    bundles: Spares<Box<Bundle>>,
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("worlds", &self.len()).finish_non_exhaustive()
    }
}

/// Worlds that were built by the same calls have the same handles, so one handle can name a body in each.
impl FromIterator<World> for Batch {
    fn from_iter<I: IntoIterator<Item = World>>(worlds: I) -> Self {
        Self { worlds: worlds.into_iter().collect(), ..Self::default() }
    }
}

impl Batch {
    /// Clones of a world. A handle of the template names the same thing in each.
    ///
    /// # Errors
    /// If `count` is above [`MAX_WORLDS`].
    pub fn new(template: &World, count: usize) -> Result<Self> {
        check::range("the number of worlds", u32::try_from(count).unwrap_or(u32::MAX), 0, MAX_WORLDS as u32)?;
        Ok((0..count).map(|_| template.clone()).collect())
    }

    /// How many worlds it has.
    pub fn len(&self) -> usize {
        self.worlds.len()
    }

    /// Whether it has no worlds.
    pub fn is_empty(&self) -> bool {
        self.worlds.is_empty()
    }

    /// Its worlds, to read.
    pub fn worlds(&self) -> &[World] {
        &self.worlds
    }

    /// Its worlds, to edit, replace or step one by one.
    pub fn worlds_mut(&mut self) -> &mut [World] {
        &mut self.worlds
    }

    /// Its worlds alone.
    pub fn into_worlds(self) -> Vec<World> {
        self.worlds
    }

    /// Caps the threads that its calls use, as [`World::set_max_threads`] does.
    ///
    /// # Errors
    /// If it is zero.
    pub fn set_max_threads(&mut self, threads: usize) -> Result<()> {
        check::max_threads(threads).map(|()| self.tasks.max_threads = threads)
    }

    /// The cap of [`set_max_threads`](Self::set_max_threads), which at first is `usize::MAX`.
    pub fn max_threads(&self) -> usize {
        self.tasks.max_threads
    }

    /// Takes this many [steps](World::step) in every world. That is faster than as many calls, since a world stays in the
    /// cache. The [`stats`](World::stats) of a small world are then all zero.
    pub fn step(&mut self, steps: u32) {
        self.step_and(steps, |_, _| ());
    }

    /// Does [`step`](Self::step), and calls `after` with a world and its index after each of its steps, on any thread.
    /// This is the place to read events, since a world keeps only those of its last step.
    pub fn step_and(&mut self, steps: u32, after: impl Fn(usize, &World) + Sync) {
        let Self { worlds, tasks, bundles } = self;
        let bodies = worlds.first().map_or(0, World::body_count);
        let length =
            tasks.length(worlds.len(), STEP_GRAIN.div_ceil((bodies + 1).saturating_mul(steps.max(1) as usize)));
        // A lone world may share its own steps among the threads.
        let max_threads = if worlds.len() == 1 { tasks.max_threads } else { 1 };
        tasks.run(worlds.chunks_mut(length).enumerate(), |(task, worlds)| {
            bundles.with(|bundle| {
                for (first, worlds) in (*task * length..).step_by(BUNDLE_WORLDS).zip(worlds.chunks_mut(BUNDLE_WORLDS)) {
                    for _ in 0..steps {
                        World::step_side_by_side(worlds, bundle, max_threads);
                        (first..).zip(&*worlds).for_each(|(index, world)| after(index, world));
                    }
                }
            });
        });
    }

    /// Calls `read` with each world's index, the world and its row of `out`, on any thread. The bulk reads of [`World`]
    /// fit here.
    ///
    /// # Errors
    /// If `out` does not divide into one row for each world. Otherwise the first error of `read`, in
    /// [`Error::InWorld`](crate::Error::InWorld), and other rows may have been filled.
    pub fn read<T: Send + Sync>(
        &self,
        mut out: &mut [T],
        read: impl Fn(usize, &World, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        let (width, length) = (row_width(self.len(), out.len())?, self.tasks.length_for_calls(self.len()));
        let parts = (0..).step_by(length).zip(self.worlds.chunks(length));
        let parts = parts.map(|(first, worlds)| (first, worlds, out.split_off_mut(..worlds.len() * width)));
        self.tasks.try_run(parts, |(first, worlds, out)| {
            let out = out.as_deref_mut().unwrap_or_default();
            worlds.iter().enumerate().try_for_each(|(offset, world)| {
                let index = *first + offset;
                prefetch_for_calls(|ahead| worlds.get(offset + ahead).map(World::state));
                read(index, world, &mut out[offset * width..][..width]).map_err(|error| error.in_world(index))
            })
        })
    }

    /// Calls `edit` with each world's index, the world and its row of `values`, on any thread.
    ///
    /// # Errors
    /// If `values` does not divide into one row for each world. Otherwise the first error of `edit`, in
    /// [`Error::InWorld`](crate::Error::InWorld), and other worlds may have been edited.
    pub fn edit<T: Sync>(
        &mut self,
        values: &[T],
        edit: impl Fn(usize, &mut World, &[T]) -> Result<()> + Sync,
    ) -> Result<()> {
        self.all().edit(values, edit)
    }

    /// The worlds whose flags are set, to edit.
    ///
    /// # Errors
    /// If there is not one flag for each world.
    pub fn only<'a>(&'a mut self, mask: &'a [bool]) -> Result<Selection<'a>> {
        check_length("world", self.len(), mask.len())?;
        Ok(Selection::new(&mut self.worlds, &self.tasks, Some(mask)))
    }

    /// Makes the worlds whose flags are set equal to a template, as [restoring](World::restore) its checkpoint would.
    ///
    /// # Errors
    /// If there is not one flag for each world.
    pub fn reset(&mut self, template: &World, mask: &[bool]) -> Result<()> {
        let checkpoint = template.checkpoint();
        self.only(mask)?.edit::<()>(&[], |_, world, _| {
            world.restore(&checkpoint);
            Ok(())
        })
    }

    pub(super) fn all(&mut self) -> Selection<'_> {
        Selection::new(&mut self.worlds, &self.tasks, None)
    }
}
