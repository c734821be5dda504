//! The extended rubric, against an in-memory web in which one site does everything right.
//!
//! Most tests change one answer of that site, and look at the verdict that it decides.

mod apis;
mod catch_all;
mod grpc;
mod inventory;
mod listings;
mod mcp;
mod openapi;
mod payments;
mod sample;
mod search;
mod transport;
mod vacuous_passes;
mod whole_scan;
