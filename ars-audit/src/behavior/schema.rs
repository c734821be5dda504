//! Checks output against the JSON Schema that a tool printed.

use boon::{Compiler, Schemas, SchemeUrlLoader};
use serde_json::Value;

use crate::verdict::quote;

const LOCATION: &str = "ars:///printed.json";

/// Where and how a value first breaks the schema. The error says why the text is no schema.
pub(super) fn first_breach(schema: &str, values: &[Value]) -> Result<Option<String>, String> {
    const KEYWORDS: [&str; 7] = ["$ref", "type", "properties", "items", "oneOf", "anyOf", "allOf"];
    let schema: Value = serde_json::from_str(schema).map_err(|_| "it is not JSON")?;
    // Any object is a valid schema, and one without these would accept everything.
    if KEYWORDS.iter().all(|keyword| schema.get(keyword).is_none()) {
        return Err("it describes no type".into());
    }

    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    // With no loader for any scheme, a `$ref` reads no file.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    compiler.add_resource(LOCATION, schema).map_err(|error| error.to_string())?;
    let index = compiler.compile(LOCATION, &mut schemas).map_err(|error| error.to_string())?;

    let Some(error) = values.iter().find_map(|value| schemas.validate(value, index).err()) else {
        return Ok(None);
    };
    let innermost = std::iter::successors(Some(&error), |it| it.causes.first()).last();
    let error = innermost.unwrap_or(&error);
    Ok(Some(format!("at `#{}`, {}", error.instance_location, quote(&error.kind.to_string()))))
}
