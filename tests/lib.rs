//! Tests of the whole engine through its public API, one module a topic. They share one binary, which links once.
#![cfg(test)]

mod character;
mod fluids;
mod queries;
mod drawing;
mod support;
