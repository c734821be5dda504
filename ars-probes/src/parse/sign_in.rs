//! Recognises a sign-in page, and tells it from a page about signing in.

use url::Url;

use super::html::{self, Summary};
use crate::text::pattern;

/// A page with this much prose of its own has something to read, whatever form it holds.
const READABLE_PROSE: usize = 500;

/// Whether a request for `asked` was redirected to a sign-in page, at `ended` and with this body.
pub(crate) fn was_sent_to(asked: &Url, ended: &Url, body: &str) -> bool {
    let has_moved = (asked.host(), asked.path().trim_end_matches('/'))
        != (ended.host(), ended.path().trim_end_matches('/'));
    has_moved
        && !is_url(asked)
        && html::read(body, false).is_ok_and(|(page, _)| is_destination(ended, &page))
}

/// Whether the page at the end of a redirect is for signing in. Its form may need scripts.
pub(crate) fn is_destination(url: &Url, page: &Summary) -> bool {
    is_page(page) || (is_url(url) && page.own_prose_chars < READABLE_PROSE && !page.has_code)
}

/// Whether a page is a form for signing in, and little else.
pub(crate) fn is_page(page: &Summary) -> bool {
    let is_titled = |title: &str| {
        pattern!(r"(?i)(?:^|[-–—|·:] )(?:please )?(?:(?:sign|log)[ -]?(?:in|on)|single sign-on|authentication required)(?:$| to | with | required| ?[-–—|·:])")
            .is_match(title)
    };
    // A manual's page on a `login` command, or on a password widget, shows code.
    page.own_prose_chars < READABLE_PROSE
        && !page.has_code
        && (page.marks.has_password_field
            || (page.marks.has_form && (is_titled(&page.title) || is_titled(&page.h1))))
}

/// Whether a URL is named as sign-in pages are. A manual's page may be named so too.
pub(crate) fn is_url(url: &Url) -> bool {
    let host = pattern!(
        r"^(?:login|signin|sso|auth|accounts)\.|\.(?:okta|auth0|onelogin|cloudflareaccess)\.com$"
    );
    let path = pattern!(
        r"(?i)/(?:(?:wp-)?log[-_]?[io]n|sign[-_]?in|sso(?:-api)?|authorize|sessions?/new|openid-connect/auth)(?:\.\w+)?(?:/|$)"
    );
    url.host_str().is_some_and(|name| host.is_match(name)) || path.is_match(url.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(asked: &str, ended: &str, body: &str) -> bool {
        let url = |text: &str| Url::parse("https://acme.example").unwrap().join(text).unwrap();
        was_sent_to(&url(asked), &url(ended), body)
    }

    #[test]
    fn a_wall_is_known_by_its_url_or_its_form() {
        assert!(sent("/docs", "/users/sign_in?next=/docs", "<div id=root>"));
        assert!(sent("/docs", "https://acme.okta.com/app/1", ""));
        assert!(sent("/docs", "/gate", "<input type=PASSWORD>"));
        assert!(sent("/docs", "/gate", "<title>Sign in to Acme</title><form></form>"));
    }

    #[test]
    fn a_page_about_signing_in_is_no_wall() {
        let guide = format!("<h1>Login</h1><form></form><p>{}", "Parcels. ".repeat(70));
        assert!(!sent("/old", "/cli/login", &guide));
        assert!(!sent("/old", "/cli/login", "<h1>Login</h1><pre>acme login</pre>"));
        assert!(!sent("/old", "/blog/logins", "<h1>Authenticate</h1><form></form>"));
        assert!(!sent("/login", "https://auth.acme.example/", "<input type=password>"));
        assert!(!sent("/gate", "/gate/", "<input type=password>"));
    }
}
