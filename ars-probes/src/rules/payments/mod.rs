//! Whether a shop speaks one of the agent payment protocols.

pub(super) mod proofs;
pub(super) mod signs;
