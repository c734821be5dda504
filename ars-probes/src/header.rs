//! A caller's headers.

use http::header::{
    CONNECTION, CONTENT_LENGTH, HeaderName, HeaderValue, TRANSFER_ENCODING, UPGRADE,
};
use url::Url;

use crate::SettingsError;
use crate::site::policy;

/// A header of the caller's, such as a staging site's password. One origin gets it, and no output shows it.
#[derive(Debug, Clone)]
pub struct Header {
    /// Without one, it is for the origin of the scan that it was given to.
    pub(crate) origin: Option<Url>,
    pub(crate) name: HeaderName,
    pub(crate) value: HeaderValue,
}

impl Header {
    /// A header for the scheme, host and port of `origin`.
    ///
    /// # Errors
    ///
    /// If `origin` is not a URL, or HTTP does not allow the name or the value.
    pub fn new(origin: &str, name: &str, value: &str) -> Result<Self, SettingsError> {
        let origin = policy::normalise(origin).map_err(|error| {
            SettingsError::new("a header's origin", format!("is wrong: {error}"))
        })?;
        Self::for_origin(Some(origin), name, value)
    }

    pub(crate) fn for_origin(
        origin: Option<Url>,
        name: &str,
        value: &str,
    ) -> Result<Self, SettingsError> {
        // A bad name may be a value that lost its name, so it is not shown either.
        let name = HeaderName::try_from(name.trim()).map_err(|_| {
            SettingsError::new("a header's name", "must be one word, such as Authorization")
        })?;
        let refuse = |problem| SettingsError::new(format!("the header {name}"), problem);
        if [CONNECTION, CONTENT_LENGTH, TRANSFER_ENCODING, UPGRADE].contains(&name) {
            return Err(refuse("belongs to the connection, and cannot be set"));
        }
        let mut value = HeaderValue::from_str(value.trim())
            .map_err(|_| refuse("has a control character in its value"))?;
        value.set_sensitive(true);
        Ok(Self { origin, name, value })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_an_error_nor_debug_output_shows_a_value() {
        let errors = [
            Header::new("acme.example", "Bearer hunter2", ""),
            Header::new("acme.example", "x-key", "hunter2\0"),
        ];
        let header = Header::new("acme.example", "x-key", "hunter2").unwrap();
        for shown in errors
            .map(|error| error.unwrap_err().to_string())
            .into_iter()
            .chain([format!("{header:?}")])
        {
            assert!(!shown.contains("hunter2"), "{shown}");
        }
    }
}
