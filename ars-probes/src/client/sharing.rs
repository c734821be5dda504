//! Makes identical requests of one scan once, while they are in flight.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use http::HeaderValue;
use tokio::sync::OnceCell;

use super::Outcome;
use super::ask::{Ask, Audience};
use crate::fetcher::tap::End;
use crate::lock;

/// The URL, the `Accept` header, and whether it goes out as a browser's would.
type Key = (String, Option<HeaderValue>, bool);

/// The time-out, the cap, the most redirects, and whether the host is guessed.
type Terms = (Duration, usize, usize, bool);

fn terms(ask: &Ask) -> Terms {
    (ask.timeout, ask.cap, ask.max_redirects, ask.is_host_guessed)
}

type Shared = OnceCell<(Outcome, Terms)>;

/// Holds no answer itself: that lives only as long as a request is waiting for it.
#[derive(Default)]
pub(super) struct InFlight(Mutex<HashMap<Key, Weak<Shared>>>);

impl InFlight {
    pub(super) async fn share<F: Future<Output = Outcome>>(
        &self,
        ask: &Ask,
        send: impl Fn() -> F,
    ) -> Outcome {
        let shared = self.join(ask);
        let (outcome, theirs) = shared.get_or_init(|| async { (send().await, terms(ask)) }).await;
        // On other terms, it serves only if this request's own would have ended the same way.
        let serves = *theirs == terms(ask)
            || (outcome.direct || theirs.2 == ask.max_redirects)
                && outcome.result.as_ref().is_ok_and(|answer| {
                    answer.end == End::Whole
                        && answer.size <= ask.cap
                        && answer.head.location().is_none()
                });
        if serves {
            return outcome.clone();
        }
        drop(shared);
        send().await
    }

    fn join(&self, ask: &Ask) -> Arc<Shared> {
        let key = (
            ask.url.to_string(),
            ask.headers.get("accept").cloned(),
            ask.audience == Audience::Site,
        );
        let mut in_flight = lock(&self.0);
        if in_flight.len() >= in_flight.capacity().max(256) {
            in_flight.retain(|_, shared| shared.strong_count() > 0);
        }
        let entry = in_flight.entry(key).or_default();
        entry.upgrade().filter(|shared| !shared.initialized()).unwrap_or_else(|| {
            let shared = Arc::default();
            *entry = Arc::downgrade(&shared);
            shared
        })
    }
}
