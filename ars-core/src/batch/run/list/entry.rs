//! One site of a list.

use url::{Host, Url};

use crate::Target;

/// The URL that a cell names.
///
/// This is stricter than a scan, to which `42` is an address and `Total` a host. The error says
/// what is wrong, and shows no password and no query.
pub(super) fn site_in(cell: &str) -> Result<Url, String> {
    let no_site = || format!("{} is not a URL or a domain", quoted(cell));
    if cell.is_empty() {
        return Err("the site's cell is empty".to_owned());
    }
    if cell.starts_with(['.', '/', '\\', '~']) {
        return Err(format!("{} is a path, and a list holds only sites", quoted(cell)));
    }
    if cell.contains(char::is_whitespace) {
        return Err(no_site());
    }
    let url = Target::new(cell).url().map_err(|error| error.to_string())?;
    let url = Url::parse(&url).map_err(|_| no_site())?;
    let names_a_host = match url.host() {
        Some(Host::Domain(name)) => {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
                && (name.trim_end_matches('.').contains('.')
                    || name == "localhost"
                    || cell.contains("://"))
        }
        Some(Host::Ipv4(address)) => cell.contains(&address.to_string()),
        _ => true,
    };
    if names_a_host { Ok(url) } else { Err(no_site()) }
}

fn quoted(cell: &str) -> String {
    if cell.contains('@') {
        return "the entry".to_owned();
    }
    format!("{:?}", cell.chars().take_while(|&it| it != '?').take(80).collect::<String>())
}
