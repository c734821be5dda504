//! The behavioral audits. Gathering runs the tool; judging is a pure function of what it printed.

mod commands;
mod declared;
mod evidence;
mod gather;
mod health;
mod json;
mod judge;
mod names;
mod prober;
mod prompt;
mod rejection;
mod schema;

pub(crate) use gather::{Plan, gather};
pub(crate) use judge::judge;
