//! What a step reports, and what keeps its begins and ends paired through a cut.

mod lists;
mod moved_contacts;

pub use lists::{BrokenJoint, Events, Hit, ShapePair, Warning};
pub(crate) use moved_contacts::{MovedContact, MovedContacts};
