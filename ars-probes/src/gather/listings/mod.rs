//! Looks for this brand in the directories that agents search.

pub(super) mod mcp_registry;
pub(super) mod skills;

use super::Scan;
use super::services::{self, SERVICE_TIMEOUT_MS};
use crate::Service;
use crate::evidence::{Citation, Found, Miss};
use crate::parse::json::Json;

/// How many entries are asked for at once, which is the most that the MCP Registry gives.
const PAGE_SIZE: usize = 100;

/// What `read` makes of a directory's answer. Any fault is the directory's, and decides nothing.
async fn ask_directory<T: Send + 'static>(
    scan: &Scan,
    place: (Service, &str),
    query: &[(&str, &str)],
    read: fn(Json<'_>) -> Option<T>,
) -> Found<(Citation, T)> {
    let reply = services::ask(scan, place, query, SERVICE_TIMEOUT_MS).await?;
    match reply.read_object(read).await.map_err(Miss::undecided)? {
        (source, Some(listing)) => Ok((source, listing)),
        (source, None) => Err(source.unverified("gave JSON in an unknown form")),
    }
}
