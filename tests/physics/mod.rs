//! The engine against physics. Expected values come from mechanics, with gravity 10 and steps of 1/60 s.

mod bounces;
mod builders;
mod chains;
mod continuous;
mod curves;
mod events;
mod friction;
mod harness;
mod joints;
mod laws;
mod random_mechanisms;
mod shapes;
mod stacks;
mod stress_scenes;
mod terrain;
mod waking;
