//! The engine against physics. Expected values come from mechanics, with gravity 10 and steps of 1/60 s.

mod bounces;
mod builders;
mod chains;
mod continuous;
mod curves;
mod events;
mod exact_contacts;
mod exact_joints;
mod exact_mechanisms;
mod exact_neighbours;
mod fast_pairs;
mod floating;
mod friction;
mod harness;
mod joints;
mod laws;
mod machine_parts;
mod machines;
mod random_mechanisms;
mod shapes;
mod solver_choice;
mod stacks;
mod stress_scenes;
mod terrain;
mod turning_points;
mod waking;
