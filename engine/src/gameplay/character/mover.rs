//! Walking, stepping and sliding among fixed surroundings.

use super::surroundings::TOUCHING;
use super::{CharacterParams, Movement, Obstacle, Surroundings};
use crate::definition::BodyId;
use crate::math::{Vec2, max, min};
use crate::query::QueryHit;

/// The most surfaces that one move follows. What is left of the move after them is dropped.
const MAX_TURNS: usize = 16;

/// A move in progress. `movement.translation` is where the character has got to.
pub(crate) struct Mover<'a> {
    around: &'a Surroundings<'a>,
    rules: CharacterParams,
    movement: Movement,
    blockers: Vec<QueryHit>,
}

impl<'a> Mover<'a> {
    /// Moves a character by what its ground's body carries it, and then by `desired`. Also returns what blocked it.
    pub fn run(
        around: &'a Surroundings<'a>,
        carry: Option<(BodyId, Vec2)>,
        desired: Vec2,
    ) -> (Movement, Vec<QueryHit>) {
        let mut mover = Self { around, rules: around.rules, movement: Movement::default(), blockers: Vec::new() };
        if let Some((platform, by)) = carry {
            mover.shift(by, |obstacle| obstacle.tag.body != platform);
            mover.movement.carried = mover.at();
        }
        mover.get_clear();
        let rise = desired.dot(mover.rules.up);
        if rise > 0.0 {
            mover.fly(desired);
            return (mover.movement, mover.blockers);
        }
        // A lift that has just turned back leaves the ground a little way down.
        let ground = around.ground(mover.at()).or_else(|| carry.and_then(|_| mover.snap(mover.rules.snap)));
        match ground {
            Some(ground) if !mover.walk(ground, desired) => mover.fly(mover.rules.up * rise),
            Some(_) => {}
            None => mover.fly(desired),
        }
        mover.movement.ground = around.ground(mover.at());
        (mover.movement, mover.blockers)
    }

    fn at(&self) -> Vec2 {
        self.movement.translation
    }

    /// Goes straight until something is hit, and returns that with the distance left.
    fn advance(&mut self, heading: Vec2, length: f32, counts: impl Fn(&Obstacle) -> bool) -> Option<(f32, QueryHit)> {
        let stop = self.around.cast(self.at(), heading, length, counts);
        self.movement.translation += heading * stop.map_or(length, |(gone, _)| gone);
        stop.map(|(gone, hit)| (length - gone, hit))
    }

    /// Is moved by something else, sliding along whatever is in the way.
    fn shift(&mut self, mut by: Vec2, counts: impl Fn(&Obstacle) -> bool) {
        for _ in 0..3 {
            let Some(heading) = by.normalized() else { return };
            let Some((left, hit)) = self.advance(heading, by.length(), &counts) else { return };
            by = along(heading * left, hit.normal);
        }
    }

    /// Backs out of what it is too near, deepest first, without passing through anything else.
    fn get_clear(&mut self) {
        let (around, CharacterParams { up, level, skin, .. }) = (self.around, self.rules);
        let deepest = |at| {
            let firm = around.within(at, 0.95 * skin).filter(|(obstacle, _)| !obstacle.yields);
            firm.map(|(_, hit)| hit).reduce(|a, b| if b.distance < a.distance { b } else { a })
        };
        for _ in 0..MAX_TURNS / 2 {
            let (start, Some(hit)) = (self.at(), deepest(self.at())) else { return };
            // Straight up out of the ground, or it would creep down slopes.
            let out = if hit.normal.dot(up) >= level { up / hit.normal.dot(up) } else { hit.normal };
            self.shift(out * (skin - hit.distance), |obstacle| !obstacle.yields && around.is_outside(obstacle, start));
            if self.at() == start {
                break;
            }
        }
        self.movement.squeezed = deepest(self.at()).is_some_and(|hit| hit.distance < -skin);
    }

    /// Follows the ground for the level part of `desired`, and returns whether it is still on it.
    fn walk(&mut self, mut ground: QueryHit, desired: Vec2) -> bool {
        let CharacterParams { up, level, snap, skin, .. } = self.rules;
        let across = desired.cross(up);
        let (mut left, way) = (across.abs(), if across < 0.0 { 1.0 } else { -1.0 });
        let mut climbed = 0.0;
        for _ in 0..MAX_TURNS {
            if left <= 0.0 {
                break;
            }
            let (start, heading) = (self.at(), ground.normal.perp() * way);
            let stop = self.advance(heading, left, |_| true);
            climbed = max((self.at() - start).dot(up), 0.0);
            let Some((rest, hit)) = stop else { break };
            if hit.normal.dot(up) >= level {
                (left, ground) = (rest, hit);
            } else if let Some((rest, landing)) = self.step_up(&ground, up.perp() * way, rest) {
                (left, ground) = (rest, landing);
            } else {
                self.blocked_by(hit);
                break;
            }
        }
        // Going up a slope may have taken it past the crest.
        self.snap(snap + climbed + TOUCHING * skin).is_some()
    }

    /// Tries going up, forward and down again. Returns the distance left and the new ground, or stays where it was.
    fn step_up(&mut self, ground: &QueryHit, forward: Vec2, left: f32) -> Option<(f32, QueryHit)> {
        let (start, CharacterParams { up, step, skin, .. }) = (self.at(), self.rules);
        let highest = max(self.around.height(start, ground.point), -skin) + step + 0.1 * skin;
        self.advance(up, highest + skin, |_| true);
        // Far enough to get a foothold however slowly it walks, and no farther than one stair.
        let (lifted, stride) = (self.at(), max(min(left, step), 2.0 * skin));
        self.advance(forward, stride, |_| true);
        let gone = (self.at() - lifted).dot(forward);
        let landing = self.snap((lifted - start).dot(up) + skin);
        let landing =
            landing.filter(|landing| gone > 0.5 * skin && self.around.height(start, landing.point) <= highest);
        if landing.is_none() {
            self.movement.translation = start;
        }
        landing.map(|landing| (left - gone, landing))
    }

    /// Goes down onto ground that lies within `depth`, or stays where it is.
    fn snap(&mut self, depth: f32) -> Option<QueryHit> {
        let (start, down) = (self.at(), -self.rules.up);
        let ground = self.advance(down, depth, |_| true).and_then(|_| self.around.ground(self.at()));
        ground.or_else(|| {
            self.movement.translation = start;
            self.around.ground(start)
        })
    }

    /// Moves through the air, sliding along what it meets, and walks on if it lands.
    fn fly(&mut self, mut rest: Vec2) {
        let CharacterParams { up, level, .. } = self.rules;
        let (falling, mut previous) = (rest.dot(up) <= 0.0, Vec2::ZERO);
        let wanted = rest;
        for _ in 0..MAX_TURNS {
            let Some(heading) = rest.normalized() else { return };
            let Some((left, hit)) = self.advance(heading, rest.length(), |_| true) else { return };
            rest = heading * left;
            if let Some(ground) = self.around.footing(self.at(), hit).filter(|_| falling) {
                self.walk(ground, rest);
                return;
            }
            let (facing, rise, mut slid) = (hit.normal.dot(up), rest.dot(up), along(rest, hit.normal));
            if facing < level {
                self.blocked_by(hit);
                // Pressing against a steep slope must neither climb it nor slow a fall.
                if facing > 0.0 && rise <= 0.0 && (rest - up * rise).dot(hit.normal) < 0.0 {
                    slid = along(up * rise, hit.normal);
                } else if facing > 0.0 && rise > 0.0 && slid.dot(up) > rise {
                    slid = slid * (rise / slid.dot(up));
                }
            }
            let is_cornered =
                slid.dot(previous) < -1e-4 * left || (!falling || up == Vec2::ZERO) && slid.dot(wanted) <= 0.0;
            if is_cornered {
                return;
            }
            (rest, previous) = (slid, hit.normal);
        }
    }

    fn blocked_by(&mut self, hit: QueryHit) {
        let overhead = hit.normal.dot(self.rules.up) <= -max(self.rules.level, 0.5);
        *(if overhead { &mut self.movement.ceiling } else { &mut self.movement.wall }) = Some(hit);
        self.blockers.push(hit);
    }
}

/// What is left of a move once a surface has taken the part that goes into it.
fn along(step: Vec2, normal: Vec2) -> Vec2 {
    step - normal * min(step.dot(normal), 0.0)
}
