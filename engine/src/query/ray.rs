//! A ray as a user gives it.

use super::filter::QueryFilter;
use crate::definition::{Result, check, setters};
use crate::geometry::Line;
use crate::math::Position;

/// A line from one place to another, and which shapes it sees.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ray<'a> {
    /// Where it starts.
    pub from: Position,
    /// Where it ends.
    pub to: Position,
    /// Which shapes it sees.
    pub filter: QueryFilter<'a>,
}

impl<'a> Ray<'a> {
    /// A ray between two places, which sees every enabled shape but sensors.
    pub fn new(from: impl Into<Position>, to: impl Into<Position>) -> Self {
        Self { from: from.into(), to: to.into(), filter: QueryFilter::new() }
    }

    setters! {
        filter(filter: QueryFilter<'a>) = filter;
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        check::position("the ray's start", self.from)?;
        check::position("the ray's end", self.to)
    }

    #[inline]
    pub(crate) fn line(&self) -> Result<Line> {
        self.check()?;
        Ok(Line::between(self.from, self.to))
    }
}
