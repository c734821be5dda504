//! Measures how the site is reached.

pub(super) mod caa;

use http::Version;

use super::Scan;
use crate::OptIn;
use crate::client::Ask;
use crate::evidence::homepage::Served;
use crate::evidence::transport::{Connection, Latency, LatencySamples};
use crate::evidence::{Found, Miss};
use crate::fetcher::{Failure, Reach};

const SAMPLE_TIMEOUT_MS: u64 = 1_500;

/// The homepage's connection, if it is the one that visitors get.
pub(super) async fn connection(scan: &Scan) -> Found<Connection> {
    let Served { source, head, is_secure, .. } = scan.homepage().await.served.as_ref()?;
    if scan.reach() != Reach::Network {
        return Err(source.unverified("was answered in process, with no connection to judge"));
    }
    if scan.site().is_renamed() && !is_secure {
        return Err(source.unverified("was answered over plain http, in place of the public site"));
    }
    Ok(Connection {
        source: source.clone(),
        is_secure: *is_secure,
        is_http2: head.version >= Version::HTTP_2,
        offered_http2: head.connection.offered_http2,
    })
}

pub(super) async fn latency(scan: &Scan) -> Found<Latency> {
    if !scan.settings().latency_check {
        return Err(Miss::unasked("nothing was timed: the latency check is switched off"));
    }
    if scan.reach() != Reach::Network {
        let why = "nothing was timed: with no network, that would measure this machine";
        return Err(Miss::unasked(why));
    }
    let Served { source, took, .. } = scan.homepage().await.served_page()?;
    Ok(Latency { source: source.clone(), took: *took })
}

pub(super) async fn samples(scan: &Scan) -> Found<LatencySamples> {
    let warm_up = scan.latency().await.as_ref()?;
    let wanted = if scan.settings().opt_ins.contains(&OptIn::LatencyP95) { 20 } else { 5 };
    let mut waits = Vec::new();
    while waits.len() < wanted {
        let ask = Ask::get(scan.site().url.clone(), SAMPLE_TIMEOUT_MS);
        let reply = scan.send_plain(Ask { is_sample: true, ..ask.silence_is_an_answer() }).await;
        if reply.failure() == Some(&Failure::TimedOut) {
            waits.push(None);
            continue;
        }
        let doc = reply.any()?;
        if !doc.answer.head.status.is_success() {
            return Err(doc.unwanted_status());
        }
        waits.push(Some(doc.answer.timing.wait));
    }
    Ok(LatencySamples { source: warm_up.source.clone(), waits })
}
