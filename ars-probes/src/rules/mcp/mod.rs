//! The site's MCP server, by what the search and the exchange saw.

pub(super) mod apps;
pub(super) mod calls;
mod csp;
pub(super) mod handshake;
pub(super) mod server;
pub(super) mod tools;

use super::verdict::Missing;
use crate::evidence::Evidence;
use crate::evidence::mcp::Server;

fn found<'a>(seen: &Evidence<'a>) -> Result<&'a Server, Missing> {
    seen.mcp().as_ref().map_err(|none| Missing::surface("no MCP server was found", &none.miss))
}
