//! The contact events of characters.
//!
//! A character keeps a skin away from everything, and has no contacts with fixed or kinematic shapes, so its moves say
//! what it touches. It can have a contact with a dynamic body as well. A pair begins when it first has either a touch or
//! a contact, and ends when it has neither.

mod lists;
mod report;

pub(crate) use lists::{Touches, unordered};
