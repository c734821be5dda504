//! Systems on which a tool can be audited only through a [`Runner`] of the caller's.

use std::io;
use std::path::Path;

use super::{Grants, Runner};
use crate::cancel::Cancel;

pub(crate) fn start(_: &Path, _: &Grants, _: &Cancel) -> io::Result<Box<dyn Runner>> {
    Err(io::Error::other("running a tool needs Linux or macOS"))
}
