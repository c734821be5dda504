//! How the site is reached: its latency, TLS, HTTP version and CAA records.
//!
//! No message gives a time, which would differ from one scan to the next.

use std::time::Duration;

use ars_registry::Status;

use super::verdict::{Judgement, Sought, Verdict};
use crate::evidence::Evidence;
use crate::evidence::transport::{Caa, Connection, Latency, LatencySamples};

const SLOW_PAGE: Duration = Duration::from_millis(1_500);
const SLOW_SAMPLE: Duration = Duration::from_millis(800);

pub(super) fn tls(seen: &Evidence) -> Judgement {
    let Connection { source, is_secure, .. } = seen.connection().or_skip()?;
    Ok(if *is_secure { source.pass("ended on https") } else { source.warn("ended on plain http") })
}

pub(super) fn http2(seen: &Evidence) -> Judgement {
    let Connection { source, is_secure, is_http2, offered_http2 } = seen.connection().or_skip()?;
    Ok(match (offered_http2, is_http2) {
        _ if !is_secure => source.na("ended on plain http, where HTTP/2 is not offered"),
        (Some(false), _) => source.skip("went through a proxy that ends TLS"),
        (_, true) => source.pass("was answered over HTTP/2"),
        (Some(true), false) => source.warn("offered HTTP/2, and the server chose HTTP/1.1"),
        (None, false) => source.skip("went through a fetcher that may not offer HTTP/2"),
    })
}

pub(super) fn latency(seen: &Evidence) -> Judgement {
    let Latency { source, took } = seen.latency().or_skip()?;
    Ok(if *took < SLOW_PAGE {
        source.pass("took under 1,500 ms")
    } else {
        source.warn("took 1,500 ms or more")
    })
}

pub(super) fn sampled_latency(seen: &Evidence) -> Judgement {
    let LatencySamples { source, waits } = seen.latency_samples().or_skip()?;
    let slow = waits.iter().filter(|wait| wait.is_none_or(|wait| wait >= SLOW_SAMPLE)).count();
    let outcome = format!("took 800 ms or more to answer in {slow} of {} samples", waits.len());
    Ok(source.measured(slow <= 1, outcome))
}

pub(super) fn caa(seen: &Evidence) -> Judgement {
    Ok(match seen.caa().or_skip()? {
        Caa::NoName => Verdict::new(Status::Na, "an address or a local name has no CAA records"),
        Caa::NoRecords { host } => Verdict::new(
            Status::Warn,
            format!("DNS was asked for CAA records of {host} and its parents, and has none"),
        ),
        Caa::Records { source, tags } => {
            let restricts = tags.iter().any(|tag| tag == "issue" || tag == "issuewild");
            source.wants(restricts, "an issue or issuewild record", Status::Warn)
        }
    })
}
