//! The audit, through its public API.

#![cfg(any(target_os = "linux", target_os = "macos"))]

mod behavior;
mod common;
#[cfg(target_os = "linux")]
mod confinement;
mod declared;
mod project;
mod safety;
mod scorecard;
mod settings;
mod verdicts;
