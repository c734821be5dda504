//! Recognises a bot challenge that stands in for a page.

use super::html::Summary;

/// A page with less prose than this may be nothing but a challenge.
const THIN_PROSE: usize = 500;
const HEADERS: [(&str, &str); 3] = [
    ("cf-mitigated", "the header cf-mitigated"),
    ("x-vercel-mitigated", "the header x-vercel-mitigated"),
    ("x-amzn-waf-action", "the header x-amzn-waf-action"),
];
const TITLES: [(&str, &str); 2] = [
    ("just a moment...", "the title \"Just a moment...\""),
    ("vercel security checkpoint", "the title \"Vercel Security Checkpoint\""),
];

/// The header that announces a challenge, with any status. `header` gives one's value by its name.
pub(crate) fn in_headers(header: impl Fn(&str) -> Option<String>) -> Option<&'static str> {
    let names_one = |value: String| {
        let value = value.to_ascii_lowercase();
        value.split(',').any(|action| matches!(action.trim(), "challenge" | "captcha"))
    };
    HEADERS.into_iter().find(|(name, _)| header(name).is_some_and(names_one)).map(|(_, mark)| mark)
}

/// The mark of a challenge in a body. A widget on a page that was served is none.
pub(crate) fn in_page(status: u16, page: &Summary) -> Option<&'static str> {
    if page.marks.is_anubis {
        return Some("the gate of Anubis");
    }
    if page.prose_chars >= THIN_PROSE && !matches!(status, 401 | 403 | 429 | 503) {
        return None;
    }
    let titled = TITLES.into_iter().find(|(title, _)| page.title.eq_ignore_ascii_case(title));
    let is_waf = page.marks.has_waf_script && matches!(status, 202 | 405);
    page.marks.challenge.or(titled.map(|(_, mark)| mark)).or(is_waf.then_some("AWS WAF's script"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::html;

    fn mark(status: u16, source: &str) -> Option<&'static str> {
        in_page(status, &html::read(source, false).unwrap().0)
    }

    #[test]
    fn a_header_must_name_a_challenge_or_a_captcha() {
        let with = |name: &str, value: &str| in_headers(|own| (own == name).then(|| value.into()));
        assert!(with("x-amzn-waf-action", "Captcha").is_some());
        assert!(with("x-vercel-mitigated", "challenge").is_some());
        assert_eq!(with("x-vercel-mitigated", "deny"), None);
    }

    #[test]
    fn each_vendors_wall_is_seen() {
        for (status, wall) in [
            (200, "<div class='box G-Recaptcha'></div>"),
            (403, "<div id=px-captcha></div>"),
            (200, "<iframe src='/_Incapsula_Resource?x=1'></iframe>"),
            (403, "<script>s.src='/cdn-cgi/challenge-platform/h/b/orchestrate/v1'</script>"),
            (503, "<title> Just a moment... </title>"),
            (429, "<title>Vercel Security Checkpoint</title>"),
            (202, "<script src='https://a.token.awswaf.com/a/challenge.js'></script>"),
        ] {
            assert!(mark(status, wall).is_some(), "{wall}");
        }
        let long = "Words. ".repeat(200);
        assert!(mark(200, &format!("<script id=anubis_challenge>1</script>{long}")).is_some());
        assert_eq!(mark(200, &format!("<div class=g-recaptcha></div>{long}")), None);
    }

    #[test]
    fn a_marker_in_a_style_a_word_or_prose_is_no_wall() {
        for page in [
            "<style>.h-captcha{}</style>",
            "<div class=search-captcha></div>",
            "<p>Add g-recaptcha and anubis_challenge.</p><!-- <div id=px-captcha> -->",
            "<script src=/js/search-captcha.js></script>",
            "<script>s.src='/cdn-cgi/challenge-platform/scripts/jsd/main.js'</script>",
            "<script src='https://a.token.awswaf.com/a/challenge.js'></script><div id=root>",
        ] {
            assert_eq!(mark(200, page), None, "{page}");
        }
    }
}
