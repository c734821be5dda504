//! Lists a site's surfaces, unscored.

mod declared;
mod files;
mod links;

use url::Url;

use self::links::Landing;
use super::Scan;
use crate::client::{Ask, Audience};
use crate::evidence::{Cause, Citation, Found};
use crate::inventory::{Confidence, Surface, SurfaceStatus};
use crate::text::clip;

const TIMEOUT_MS: u64 = 2_500;

/// A surface that is there.
struct Sighting {
    status: SurfaceStatus,
    confidence: Confidence,
    url: String,
    description: String,
}

/// Lists the surfaces. One that is not answered in time is listed as skipped.
///
/// Call it once the probes are done: it reads what they fetched, and cannot then delay them.
pub(crate) async fn take_inventory(scan: &Scan) -> Vec<Surface> {
    scan.client.allow_more_time();
    let landing = Landing::gather(scan).await;
    let (files, linked, declared) = tokio::join!(
        files::list(scan, &landing),
        links::list(scan, &landing),
        declared::list(scan)
    );
    [files, linked, declared].concat()
}

fn ask(url: Url) -> Ask {
    Ask { audience: Audience::SiteOpenly, ..Ask::get(url, TIMEOUT_MS) }
}

fn entry(kind: &str, fix: &str, sought: Found<Sighting>) -> Surface {
    let (status, confidence, url, description) = match sought {
        Ok(seen) => (seen.status, seen.confidence, Some(seen.url), seen.description),
        Err(miss) => {
            let (status, confidence) = match miss.cause {
                Cause::Absent => (SurfaceStatus::Missing, Confidence::Medium),
                Cause::Malformed => (SurfaceStatus::Invalid, Confidence::High),
                Cause::Faulty | Cause::TimedOut => (SurfaceStatus::Missing, Confidence::Low),
                Cause::Unverified => (SurfaceStatus::Skipped, Confidence::Low),
            };
            let url = miss.url.clone().filter(|_| status == SurfaceStatus::Invalid);
            (status, confidence, url.as_deref().map(str::to_owned), miss.explain())
        }
    };
    Surface {
        kind: kind.to_owned(),
        url,
        found: matches!(status, SurfaceStatus::Verified | SurfaceStatus::Detected),
        status,
        confidence,
        description: clip(&description, 600),
        fix: fix.to_owned(),
    }
}

impl Sighting {
    fn verified(source: &Citation, outcome: &str) -> Self {
        Self {
            status: SurfaceStatus::Verified,
            confidence: Confidence::High,
            url: source.url.to_string(),
            description: format!("{} {outcome}", source.asked),
        }
    }

    /// The same, known only by a sign of it.
    fn by_sign(self, status: SurfaceStatus) -> Self {
        Self { status, confidence: Confidence::Medium, ..self }
    }
}
