//! Takes a sample of the site's pages.

pub(super) mod choice;
pub(super) mod links;
pub(super) mod plain_text;

use std::sync::Arc;

use futures_util::future::join_all;
use url::Url;

use super::{PAGE_TIMEOUT_MS, Scan, markdown};
use crate::client::Ask;
use crate::evidence::Found;
use crate::evidence::page::{Format, Markdown, Page};
use crate::evidence::sample::Sample;

pub(super) async fn take(scan: &Scan) -> Sample {
    let further = async {
        match choice::choose(scan).await {
            Ok(urls) => join_all(urls.into_iter().map(|url| fetch(scan, url))).await,
            Err(miss) => vec![Err(miss)],
        }
    };
    let (homepage, its_markdown, further) = tokio::join!(scan.homepage(), scan.markdown(), further);
    let mut sample = Sample::default();
    match &homepage.page {
        Ok(page) => sample.add(Arc::clone(page), Some(its_markdown)),
        Err(miss) => sample.miss(miss.clone().undecided()),
    }
    for fetched in further {
        match fetched {
            Ok((page, markdown)) => sample.add(page, markdown.as_ref()),
            Err(miss) => sample.miss(miss),
        }
    }
    sample
}

async fn fetch(scan: &Scan, url: Url) -> Found<(Arc<Page>, Option<Markdown>)> {
    let doc = scan.send(Ask::get(url, PAGE_TIMEOUT_MS)).await.ok()?;
    let (url, media_type) = (&doc.answer.url, doc.answer.head.header("content-type"));
    let is_text = media_type.is_none_or(|name| name.to_ascii_lowercase().starts_with("text/"));
    if !scan.site().owns(url)
        || !(is_text || doc.format() == Format::Html || choice::names_text(url))
    {
        return Err(doc.source.absent("gave no page of this site"));
    }
    let page = doc.page().await?;
    let markdown = match page.html() {
        Some(_) => Some(markdown::fetch(scan, url).await),
        None => None,
    };
    Ok((page, markdown))
}
