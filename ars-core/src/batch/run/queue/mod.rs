//! Batches over several machines, on NATS JetStream.
//!
//! A run puts a job for each site into a stream. A worker takes it, scans, hands the result to the
//! run, and only then acknowledges it. JetStream gives a job to another worker if its own falls
//! silent. The list and the output file are the truth: the server keeps everything in memory, and a
//! run queues again whatever the server loses.

mod dispatch;
mod intake;
mod job;
mod layout;
mod rates;
mod server;
mod terms;
mod worker;

pub(super) use self::dispatch::Dispatch;
pub use self::server::{Queue, QueueError, QueueOptions};
pub use self::worker::Worker;
