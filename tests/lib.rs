//! Tests of the whole engine through its public API, one module a topic. They share one binary, which links once.
#![cfg(test)]

mod bad_input;
mod batch;
mod bindings;
mod broadphase;
mod bulk;
mod character;
mod clock;
mod creation_order;
mod crowds;
mod cutting;
mod determinism;
mod dragging;
mod drawing;
mod editing;
mod events;
mod exact_determinism;
mod far_places;
mod fluids;
mod large_bodies;
mod layers;
mod physics;
mod queries;
mod random;
mod recordings;
mod rollback;
mod snapshots;
mod support;
mod threads;
mod touching;
