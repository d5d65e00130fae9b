//! Records what the user's hooks return, and gives the same results back in a replay.

use super::entries::HookResult;
use crate::definition::{ContactEdit, Hooks, ShapeTag};

/// Calls the user's hooks, and logs their results.
pub(super) struct LoggingHooks<'a> {
    pub hooks: &'a mut dyn Hooks,
    pub results: &'a mut Vec<HookResult>,
}

impl Hooks for LoggingHooks<'_> {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        let collide = self.hooks.filter(a, b);
        self.results.push(HookResult::Filter(collide));
        collide
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        let before = *contact;
        self.hooks.edit(contact);
        if *contact == before {
            self.results.push(HookResult::Unchanged);
            return;
        }
        let ContactEdit { enabled, friction, restitution, surface_speed, a: _, b: _, point: _, normal: _, distance: _ } =
            *contact;
        let [friction, restitution, surface_speed] = [friction, restitution, surface_speed].map(f32::to_bits);
        self.results.push(HookResult::Edited { enabled, friction, restitution, surface_speed });
    }
}

/// Hooks that return recorded results, in order.
///
/// Once a result is missing or is for the other hook, the calls are no longer the recorded ones, and the rest of the
/// step's calls change nothing. That needs no error here: the replay has already diverged, and the step's hash shows it.
pub(crate) struct RecordedHooks(std::vec::IntoIter<HookResult>);

impl RecordedHooks {
    pub fn new(results: Vec<HookResult>) -> Self {
        Self(results.into_iter())
    }

    /// The result for a call of `filter`, or else of `edit`.
    fn next(&mut self, is_filter: bool) -> Option<HookResult> {
        let result = self.0.next().filter(|result| matches!(result, HookResult::Filter(_)) == is_filter);
        if result.is_none() {
            self.0 = Default::default();
        }
        result
    }
}

impl Hooks for RecordedHooks {
    fn filter(&mut self, _: ShapeTag, _: ShapeTag) -> bool {
        !matches!(self.next(true), Some(HookResult::Filter(false)))
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        if let Some(HookResult::Edited { enabled, friction, restitution, surface_speed }) = self.next(false) {
            contact.enabled = enabled;
            contact.friction = f32::from_bits(friction);
            contact.restitution = f32::from_bits(restitution);
            contact.surface_speed = f32::from_bits(surface_speed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_result_is_used_after_one_that_is_for_the_other_hook() {
        let mut hooks =
            RecordedHooks::new(vec![HookResult::Filter(false), HookResult::Unchanged, HookResult::Filter(false)]);
        assert_eq!([(); 3].map(|()| hooks.next(true).is_some()), [true, false, false]);
    }
}
