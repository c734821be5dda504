//! Recognises a note that there is no such page, whatever status it came with.

use super::html::{self, Summary};
use super::markdown::{first_heading, split_front_matter};
use crate::text::{lines, pattern};

/// In a page with less prose than this, a phrase counts wherever it stands.
const THIN_PROSE: usize = 300;
const PHRASES: [&str; 7] = [
    "page not found",
    "404 not found",
    "error 404",
    "doesn't exist",
    "does not exist",
    "cannot be found",
    "nothing here",
];

/// What a title says, if it says nothing else.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// "404 Not Found", which also heads the reference page of that status.
    Status,
    /// "This page could not be found."
    NoSuchPage,
}

/// Whether a body, in HTML or Markdown, only says that there is no such page.
pub(crate) fn says_so(body: &str) -> bool {
    if html::is_html(body) {
        // Nothing further down can make a note of such a page.
        let is_content =
            |page: &Summary| is_guide(Claim::NoSuchPage, page.own_prose_chars, has_structure(page));
        html::read_until(body, is_content).is_ok_and(|page| is_note(&page))
    } else {
        is_markdown_note(body)
    }
}

pub(crate) fn is_note(page: &Summary) -> bool {
    is_titled_so(page) || mentions_it(page)
}

/// Whether a page's `title` or `h1` says so, and it is no guide to that error.
pub(crate) fn is_titled_so(page: &Summary) -> bool {
    // Some sites give every page the title of the shell, and the `h1` is the page's own.
    claim(&page.title)
        .max(claim(&page.h1))
        .is_some_and(|claim| !is_guide(claim, page.own_prose_chars, has_structure(page)))
}

fn has_structure(page: &Summary) -> bool {
    page.has_code || page.own_subheadings >= 2
}

fn mentions_it(page: &Summary) -> bool {
    let has_phrase = |text: &str| {
        let text = text.to_lowercase().replace('’', "'");
        PHRASES.iter().any(|phrase| text.contains(phrase))
    };
    (page.prose_chars < THIN_PROSE && has_phrase(&page.prose_start))
        || (page.own_prose_chars < THIN_PROSE && (has_phrase(&page.title) || has_phrase(&page.h1)))
}

/// Whether Markdown's front matter or first heading says so, or plain text says nothing else.
pub(crate) fn is_markdown_note(text: &str) -> bool {
    let (front_matter, body) = split_front_matter(text);
    let in_front_matter = lines(front_matter).filter_map(|line| {
        let (key, value) = line.split_once(':')?;
        matches!(key, "title" | "status" | "error").then(|| claim(value))?
    });
    let bare = Some(body.trim()).filter(|body| !body.contains(['\n', '{', '<']));
    let claim = in_front_matter.chain(first_heading(body).or(bare).and_then(claim)).max();
    claim.is_some_and(|claim| {
        let subheadings = lines(body).filter(|line| line.starts_with("##")).count();
        let prose = lines(body).filter(|line| !line.contains("](")).map(str::len).sum();
        // A comment in robots.txt looks like a heading.
        !pattern!(r"(?im)^user-agent\s*:").is_match(body)
            && !is_guide(claim, prose, subheadings >= 2 || body.contains("```"))
    })
}

fn is_guide(claim: Claim, prose_chars: usize, has_structure: bool) -> bool {
    (has_structure && prose_chars >= 500) || (claim == Claim::Status && prose_chars >= 1_500)
}

/// A title may have the site's name before or after what it says.
fn claim(title: &str) -> Option<Claim> {
    let title = title[..title.floor_char_boundary(300)].to_lowercase().replace('’', "'");
    // Nearly every title is spared the patterns.
    let stems = ["404", "found", "find", "exist", "nothing", "trouv", "gefunden", "encontrada"];
    if title.is_ascii() && !stems.iter().any(|stem| title.contains(stem)) {
        return None;
    }
    let parts = pattern!(r"\s[-–—/]\s|[|·•»]").split(&title).map(|part| {
        let words = part.split(|c: char| !c.is_alphanumeric() && c != '\'');
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    });
    parts.filter_map(|part| claim_of_words(part.trim_matches('\''))).max()
}

fn claim_of_words(words: &str) -> Option<Claim> {
    let no_such_page = pattern!(
        r"(?x)^ (?:(?:w?h?oops|sorry|uh\ oh|error|404)\ )* (?:
            (?:(?:this|that|the)\ )? (?:requested\ )? (?:page|document|article)
            (?:\ you(?:'re|\ are|\ were)?\ (?:looking\ for|requested))?
            \ (?: (?:was\ |is\ )?not\ found | (?:could\ not|couldn't|can\ ?not|can't)\ be\ found
                | (?:does\ not|doesn't)\ exist )
          | (?:we\ )? (?:could\ not|couldn't|can\ ?not|can't)\ find\ (?:this|that|the)\ page
            (?:\ you(?:'re|\ are|\ were)\ looking\ for)?
          | (?:there's\ )? nothing\ (?:found\ )?here
          | seite\ nicht\ gefunden | page\ (?:introuvable|non\ trouvée)
          | página\ (?:no|não)\ encontrada | страница\ не\ найдена
          | 页面未找到 | 页面不存在 | 找不到页面 | ページが見つかりません(?:でした)?
        ) (?:\ (?:error\ )?404)? $"
    );
    let status = pattern!(
        r"^(?:(?:http |error )*404(?: error)?(?: (?:file )?not found)?|not found(?: 404)?)$"
    );
    if no_such_page.is_match(words) {
        Some(Claim::NoSuchPage)
    } else {
        status.is_match(words).then_some(Claim::Status)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_of_any_size_says_so_in_its_title() {
        let (prose, scripts) = ("Parcels. ".repeat(2_000), "<script>a()</script>".repeat(900));
        for page in [
            format!("<html><h1>Page <b>Not</b>\nFound</h1>{prose}"),
            format!("<html><title>404: This page could not be found.</title>{scripts}"),
            format!("<html><title>404 | Acme</title><nav>{prose}</nav><h1>Lost?</h1>"),
            format!("<html><title>Acme – Seite nicht gefunden</title>{prose}"),
            "<html><p>Nothing here".to_owned(),
        ] {
            assert!(says_so(&page), "{}", &page[..21]);
        }
    }

    #[test]
    fn a_guide_about_errors_is_a_page() {
        let prose = "Parcels. ".repeat(70);
        for page in [
            format!("<html><h1>Errors</h1><p>page not found {prose}"),
            format!("<html><h1>Fix a \"Page not found\" error</h1><p>{prose}"),
            format!("<html><title>404 Not Found - HTTP</title><p>{prose}<pre>GET /a</pre>"),
            format!("# Page not found\n\n{prose}\n\n## Causes\n\n## Cures\n"),
            "# Handling 404 errors\n\nRetry.".to_owned(),
            "# Errors\n\n## 404 Not Found\n".to_owned(),
            "# 404\nUser-agent: *\nDisallow: /404\n".to_owned(),
            "{\"error\": \"not found\"}".to_owned(),
        ] {
            assert!(!says_so(&page), "{page}");
        }
    }

    #[test]
    fn what_decides_may_come_late_in_a_long_page() {
        let (menu, prose) = ("<a href=/>Parcels</a>".repeat(2_000), "Parcels. ".repeat(2_000));
        assert!(says_so(&format!("<html>{menu}<p>{prose}<h1>Page not found</h1>")));
        assert!(!says_so(&format!("<html><h1>Page not found</h1><p>{prose}<pre>GET /a</pre>")));
        assert!(!says_so(&format!("<html><pre>GET /a</pre>{prose}<h1>Page not found</h1>")));
    }

    #[test]
    fn markdown_says_so_in_its_first_heading_or_front_matter() {
        for note in [
            "# Page not found\n\nTry these.\n\n## Pages\n\n- [A](/a.md)\n",
            "> ## Index\n> See llms.txt\n\n# 404 - Not Found\n",
            "---\r\ntitle: \"Page Not Found\"\r\n---\r\n\r\nSorry.",
            "Not found\n=========\n",
            "404 page not found\n",
        ] {
            assert!(says_so(note), "{note}");
        }
    }
}
