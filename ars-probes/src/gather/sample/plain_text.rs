//! Looks for a page of the sample as plain text.

use futures_util::FutureExt;
use url::Url;

use super::choice::names_text;
use crate::client::Ask;
use crate::evidence::{Citation, Found};
use crate::gather::markdown::twins_of;
use crate::gather::{PAGE_TIMEOUT_MS, Scan, first_in};
use crate::text::count;

/// The homepage is often the one page that is not written in Markdown, so the next is tried too.
const PAGES_TRIED: usize = 2;
const LEAST_CHARS: usize = 200;
const BYTE_ORDER_MARK: usize = '\u{feff}'.len_utf8();

pub(crate) async fn search(scan: &Scan) -> Found<Citation> {
    let sample = scan.sample().await;
    if let Some(miss) = sample.doubt.clone().filter(|_| sample.pairs.is_empty()) {
        return Err(miss);
    }
    let pages = sample.pages().take(PAGES_TRIED).map(|page| in_any_form(scan, &page.url).boxed());
    first_in(pages.collect(), PAGES_TRIED).await
}

async fn in_any_form(scan: &Scan, page: &Url) -> Found<Citation> {
    let get = |url| Ask::get(url, PAGE_TIMEOUT_MS).live();
    let negotiation = get(page.clone()).accept("text/plain").named("Accept: text/plain");
    let miss = match fetch(scan, negotiation).await {
        Err(miss) if !names_text(page) => miss,
        outcome => return outcome,
    };
    let twins = [twins_of(page, "txt"), twins_of(page, "md")].concat();
    let twins = twins.into_iter().map(|url| fetch(scan, get(url).further())).collect();
    first_in(twins, 2).await.map_err(|of_twins| miss.and(of_twins))
}

async fn fetch(scan: &Scan, ask: Ask) -> Found<Citation> {
    let doc = scan.send(ask).await.file()?;
    let (answer, chars) = (&doc.answer, doc.text().chars().take(LEAST_CHARS).count());
    // Decoding changes the length of any other bytes.
    let is_utf8 = [0, BYTE_ORDER_MARK].iter().any(|mark| answer.text.len() + mark == answer.size);
    if !answer.head.is_typed("text/plain") && !answer.head.is_typed("text/markdown") {
        Err(doc.source.malformed("gave a type other than text/plain or text/markdown"))
    } else if !is_utf8 {
        Err(doc.source.malformed("gave text that is not UTF-8"))
    } else if chars < LEAST_CHARS {
        let chars = count(chars, "character");
        Err(doc.source.malformed(format!("gave {chars}, and {LEAST_CHARS} is the least")))
    } else {
        Ok(doc.source)
    }
}
