//! The palette, which is made for a dark background.

use std::fmt;

use crate::math::mix;

/// An opaque colour in sRGB. It displays as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
}

impl Color {
    /// What the other colours look good on. The engine draws nothing in it.
    pub const BACKGROUND: Self = Self::hex(0x0e_13_1f);
    /// Static and frozen bodies.
    pub const STATIC: Self = Self::hex(0x4f_5d_7a);
    /// Kinematic bodies.
    pub const KINEMATIC: Self = Self::hex(0xb1_97_fc);
    /// Dynamic bodies that are awake.
    pub const AWAKE: Self = Self::hex(0xff_b4_54);
    /// Dynamic bodies that are asleep.
    pub const ASLEEP: Self = Self::hex(0x58_9b_d8);
    /// Bullets that are awake.
    pub const BULLET: Self = Self::hex(0xff_6b_6b);
    /// Bodies that are awake in the exact solver.
    pub const EXACT: Self = Self::hex(0xa9_e3_4b);
    /// Sensors.
    pub const SENSOR: Self = Self::hex(0x63_e6_be);
    /// Contact points and their normals.
    pub const CONTACT: Self = Self::hex(0xf0_1e_5a);
    /// Joints' anchors, and what spans them.
    pub const JOINT: Self = Self::hex(0xe8_f1_ff);
    /// The line from a body's centre of mass to a joint's anchor.
    pub const JOINT_ARM: Self = Self::hex(0x8a_9b_b8);
    /// Bounding boxes.
    pub const BOUNDS: Self = Self::hex(0x69_db_7c);
    /// The edges of the broadphase's strips.
    pub const STRIP: Self = Self::hex(0x3b_c9_db);

    const VARIED: [u32; 8] =
        [0xff_b4_54, 0xff_7a_6b, 0xf7_83_ac, 0xe5_99_f7, 0x5c_b8_ff, 0x3f_d9_c4, 0x9b_e0_6d, 0xff_dd_66];

    const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self { r, g, b }
    }

    /// A bright colour that depends on the key alone.
    pub(super) fn of_key(key: u64) -> Self {
        Self::hex(Self::VARIED[(mix(1, key) >> 32) as usize % Self::VARIED.len()])
    }

    /// The colour a fraction of the way, from 0 to 1, to another.
    #[must_use]
    pub fn towards(self, other: Self, fraction: f32) -> Self {
        let blend = |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * fraction + 0.5) as u8;
        Self { r: blend(self.r, other.r), g: blend(self.g, other.g), b: blend(self.b, other.b) }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)
    }
}
