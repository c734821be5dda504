//! The `ars` binary, run as a user runs it.

mod audit;
mod audit_reports;
mod audit_safety;
mod batch;
mod board_of_sites;
mod board_of_tools;
// The benchmarks share it.
#[path = "../common/mod.rs"]
mod common;
mod fix;
mod frame;
mod gate;
mod scan;
mod secrets;
mod stored;
