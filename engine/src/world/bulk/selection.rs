//! Editing some of a batch's worlds.

use std::fmt;

use super::length::row_width;
use super::tasks::Tasks;
use crate::definition::Result;
use crate::step::prefetch_for_calls;
use crate::world::core::World;

/// Some worlds of a batch, from [`Batch::only`](crate::Batch::only). A slice of values has one row for each of these.
pub struct Selection<'a> {
    worlds: &'a mut [World],
    tasks: &'a Tasks,
    /// With none, all worlds are selected.
    mask: Option<&'a [bool]>,
    len: usize,
}

impl fmt::Debug for Selection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Selection").field("worlds", &self.len).finish_non_exhaustive()
    }
}

impl<'a> Selection<'a> {
    pub(super) fn new(worlds: &'a mut [World], tasks: &'a Tasks, mask: Option<&'a [bool]>) -> Self {
        let len = mask.map_or(worlds.len(), count_set);
        Self { worlds, tasks, mask, len }
    }

    /// How many worlds it has.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no worlds.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Does [`Batch::edit`](crate::Batch::edit) to these worlds. An index is the world's in the batch.
    ///
    /// # Errors
    /// Those of `Batch::edit`.
    pub fn edit<T: Sync>(
        &mut self,
        mut values: &[T],
        edit: impl Fn(usize, &mut World, &[T]) -> Result<()> + Sync,
    ) -> Result<()> {
        let (width, mask) = (row_width(self.len, values.len())?, self.mask);
        let takes_all = self.len == self.worlds.len();
        let length = self.tasks.length_for_calls(self.worlds.len());
        let parts = (0..).step_by(length).zip(self.worlds.chunks_mut(length)).filter_map(|(first, worlds)| {
            let rows = mask.map_or(worlds.len(), |mask| count_set(&mask[first..][..worlds.len()]));
            Some((first, worlds, values.split_off(..rows * width)?)).filter(|_| rows > 0)
        });
        self.tasks.try_run(parts, |(first, worlds, values)| {
            let selected = (0..worlds.len()).filter(|offset| mask.is_none_or(|mask| mask[*first + offset]));
            selected.enumerate().try_for_each(|(row, offset)| {
                if takes_all {
                    prefetch_for_calls(|ahead| worlds.get(offset + ahead).map(World::state));
                }
                let index = *first + offset;
                edit(index, &mut worlds[offset], &values[row * width..][..width]).map_err(|error| error.in_world(index))
            })
        })
    }
}

fn count_set(mask: &[bool]) -> usize {
    mask.iter().filter(|&&flag| flag).count()
}
