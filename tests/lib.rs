//! Tests of the whole engine through its public API, one module a topic. They share one binary, which links once.
#![cfg(test)]

mod character;
mod creation_order;
mod fluids;
mod queries;
mod drawing;
mod recordings;
mod rollback;
mod snapshots;
mod drawing;
mod fluids;
mod physics;
mod queries;
mod clock;
mod dragging;
mod drawing;
mod fluids;
mod queries;
mod support;
mod twins;
