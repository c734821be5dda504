//! What an API offers beyond its OpenAPI document: an SDK, GraphQL, gRPC and errors that help.

pub(super) mod errors;
pub(super) mod graphql;
pub(super) mod grpc;
mod reflection;
pub(super) mod sdk;
