//! What `ars scan`, `ars batch` and `ars worker` share: their flags, and the threads that they scan on.

mod headers;
mod options;
mod queue;
mod threads;
mod transport;

pub(crate) use headers::Headers;
pub(crate) use options::Options;
pub(crate) use queue::QueueFlags;
pub(crate) use threads::{Cores, block_on};
pub(crate) use transport::Transport;
