//! The exit statuses other than success.

/// `diff` or `replay` found a difference.
pub const DIFFERENT: u8 = 1;

/// The input was bad, a file could not be read or written, or memory ran out. The argument parser uses the same status.
pub const BAD_INPUT: u8 = 2;
