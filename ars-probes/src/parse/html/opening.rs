//! Tells an HTML page from other text by how it opens.

use crate::text::pattern;

/// Whether a body is an HTML page, whatever its content type says.
///
/// Markdown may open with a comment, a `div` or a `script` too, so those decide nothing.
pub(crate) fn is_html(body: &str) -> bool {
    let mut rest = body;
    let (mut has_elements, mut has_metadata) = (false, false);
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if !rest.starts_with('<') {
            let is_heading = rest.starts_with('#');
            return (has_elements && rest.is_empty()) || (has_metadata && !is_heading);
        }
        if pattern!(r"(?i-u)^<(?:!doctype\s+html|html|body|frameset)(?:[\s/>]|$)").is_match(rest) {
            return true;
        }
        let aside = pattern!(r"^(?s:<!--.*?-->|<\?.*?>)").find(rest);
        let metadata = || {
            pattern!(r"(?is)^<(?:title\b.*?</title\s*|(?:/?head|meta|link|base)(?:[\s/][^>]*)?)>")
                .find(rest)
        };
        let code = || pattern!(r"(?is)^<(?:script\b.*?</script|style\b.*?</style)\s*>").find(rest);
        let passed = if let Some(aside) = aside {
            aside
        } else if let Some(metadata) = metadata() {
            (has_elements, has_metadata) = (true, true);
            metadata
        } else if let Some(code) = code() {
            has_elements = true;
            code
        } else {
            return has_metadata;
        };
        rest = &rest[passed.end()..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_opens_as_one() {
        let licence = format!("<!-- {} --><html>", "word ".repeat(2_000));
        for page in [
            "\n<!DOCTYPE HTML><p>",
            "<!-- x --><BODY class=a>",
            "<?xml version=\"1.0\"?>\n<html xmlns=\"x\">",
            "<meta charset=utf-8><title>A</title><h1>A</h1>",
            "<head><title>A</title></head>Hello",
            "<script>a<b</script><!doctype html>",
            "<script>location='/a'</script>\n",
            &licence,
        ] {
            assert!(is_html(page), "{page}");
        }
    }

    #[test]
    fn a_tag_further_down_or_in_code_makes_no_page() {
        for text in [
            "",
            "# Use <html>",
            "<header>",
            "<?xml?><urlset>",
            "<SYSTEM>All of it.</SYSTEM>\n\n```html\n<html><body></body></html>\n```",
            "<!-- <html> is below -->\n# A",
            "<div align=center>\n\n# A\n\n`<body>`",
            "<script setup>\nimport A from 'a'\n</script>\n\nText",
            "<head>\n<title>A</title>\n</head>\n\n# A",
        ] {
            assert!(!is_html(text), "{text}");
        }
    }
}
