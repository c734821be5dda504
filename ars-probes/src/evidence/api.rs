//! What an API shows beyond its OpenAPI document: its errors, GraphQL and gRPC.

use super::{Citation, Found};

/// The 400 or 422 for a GET that left out its required parameters.
pub(crate) struct IncompleteGet {
    pub(crate) source: Citation,
    pub(crate) status: u16,
    /// The first parameter that was left out.
    pub(crate) left_out: String,
    /// The first of them that the error's JSON names.
    pub(crate) named: Option<String>,
}

/// A telling answer from one place where a GraphQL schema may be.
#[derive(Clone, Copy)]
pub(crate) enum GraphQl {
    QueryType,
    RefusedIntrospection,
    SchemaFile,
}

pub(crate) struct Grpc {
    /// Asked only of an endpoint that the caller names.
    pub(crate) reflection: Option<Found<Reflection>>,
    /// The first linked `.proto` file that declares a service. `None` if none is linked.
    pub(crate) proto: Option<Found<Citation>>,
}

/// A gRPC server's answer when asked to list its services.
pub(crate) struct Reflection {
    pub(crate) source: Citation,
    /// The first that is not reflection itself.
    pub(crate) service: Option<String>,
    /// Its `grpc-status` header.
    pub(crate) status: Option<String>,
}

impl Reflection {
    pub(crate) fn is_unimplemented(&self) -> bool {
        self.status.as_deref() == Some("12")
    }
}
