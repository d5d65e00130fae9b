//! Anchors that are sliding over their bodies, as those of a rope do while it is reeled.
//!
//! A joint's definition has its new anchors at once. The exact solver starts from the old ones and moves them steadily,
//! so the bodies get the momentum of being hauled. If it only closed the gap, they would move and have no velocity.

use crate::math::{Vec2, max};

/// A slide ends with a step that leaves less than this share of it, which is only rounding.
const NEGLIGIBLE_SHARE: f32 = 1e-4;

/// What is left of one joint's slide.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AnchorSlide {
    /// From where each anchor is to where the definition has it, in its body's frame.
    pub offsets: [Vec2; 2],
    pub seconds: f32,
}

impl AnchorSlide {
    /// The anchors' velocities in a step of this length.
    pub fn velocities(&self, dt: f32) -> [Vec2; 2] {
        self.offsets.map(|offset| offset / max(self.seconds, dt))
    }
}

/// The slides, sorted by their joints' slots.
#[derive(Default)]
pub(crate) struct AnchorSlides(Vec<(u32, AnchorSlide)>);

impl Clone for AnchorSlides {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl AnchorSlides {
    fn find(&self, joint: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&joint, |&(slot, _)| slot)
    }

    pub fn get(&self, joint: u32) -> Option<AnchorSlide> {
        self.find(joint).ok().map(|index| self.0[index].1)
    }

    pub fn set(&mut self, joint: u32, slide: Option<AnchorSlide>) {
        match (self.find(joint), slide) {
            (Ok(index), Some(slide)) => self.0[index].1 = slide,
            (Ok(index), None) => _ = self.0.remove(index),
            (Err(index), Some(slide)) => self.0.insert(index, (joint, slide)),
            (Err(_), None) => {}
        }
    }

    /// Makes every slide last at least this long.
    pub fn spread_over(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|(_, slide)| slide.seconds = max(slide.seconds, seconds));
    }

    /// Takes off what a step has done.
    pub fn advance(&mut self, dt: f32) {
        self.0.retain_mut(|(_, slide)| {
            let left = 1.0 - dt / slide.seconds;
            *slide = AnchorSlide { offsets: slide.offsets.map(|offset| offset * left), seconds: slide.seconds - dt };
            left > NEGLIGIBLE_SHARE
        });
    }
}
