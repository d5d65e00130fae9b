//! The encodings of [`Body`] and of [`BodyOptions`], which has a subset of its fields.

use super::macros::encodings;
use super::values::{Codec, Decoder, Encoder};
use crate::definition::{Body, BodyKind};
use crate::files::error::Result;
use crate::storage::{BodyOptions, Packable, Packed};

impl<T: Codec + Packable> Codec for Packed<T> {
    fn encode(&self, encoder: &mut Encoder) {
        self.get().encode(encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        Option::decode(decoder).map(Self::from)
    }
}

/// Passes the options' fields to `encodings!` for both structs, so that each is listed once.
macro_rules! body_encodings {
    (
        options { $($option:tt)* } added { $($added_option:tt)* }
        only_in_body { $($field:tt)* } added { $($added_field:tt)* }
        $($enums:tt)*
    ) => {
        encodings! {
            structs {
                BodyOptions { $($option)* } added { $($added_option)* },
                Body { $($option)* $($field)* } added { $($added_option)* $($added_field)* },
            }
            $($enums)*
        }
    };
}

// The lists are joined as they are, so every item needs a comma after it.
body_encodings! {
    options {
        kind, user_data, linear_damping, angular_damping, gravity_scale, lock_rotation, bullet, can_sleep, enabled,
        frozen, mass, inertia, center_of_mass,
    }
    added {
        "body.solver" => solver = None,
        "body.gravity" => gravity = Default::default(),
        "body.lock_x" => lock_x = false,
        "body.lock_y" => lock_y = false,
    }

    only_in_body { key, position, angle, velocity, spin, asleep, shapes, }
    added {}

    enums {
        BodyKind {
            0 => Static,
            1 => Kinematic,
            2 => Dynamic,
        }
    }
}
