//! What the ranked sites show as a whole.

use std::cmp::Reverse;

use super::site::Site;
use crate::{Check, Layer, Rubric, Status};

/// How many points one bar of the histogram spans. The last also holds the score of 100.
const BIN: usize = 5;

pub(super) struct Findings {
    /// One for each ranked site, the best first. There is at least one.
    scores: Vec<u8>,
    /// How many of them the rubric's cap holds down.
    pub(super) capped: usize,
    rates: Vec<Rate>,
}

/// One bar of the histogram.
pub(super) struct Bin {
    pub(super) lowest: usize,
    pub(super) highest: usize,
    pub(super) sites: usize,
    /// In percent of the tallest bar.
    pub(super) height: f64,
}

/// How the ranked sites did on one check.
pub(super) struct Rate {
    pub(super) check: &'static Check,
    pub(super) pass: usize,
    pub(super) warn: usize,
    pub(super) fail: usize,
}

impl Findings {
    pub(super) fn of(ranked: &[Site], rubric: Rubric) -> Option<Self> {
        let blank = |check| Rate { check, pass: 0, warn: 0, fail: 0 };
        let mut rates: Vec<_> = rubric.checks().iter().map(blank).collect();
        for site in ranked {
            for (rate, status) in rates.iter_mut().zip(&site.shown().statuses) {
                match status {
                    Status::Pass => rate.pass += 1,
                    Status::Warn => rate.warn += 1,
                    Status::Fail => rate.fail += 1,
                    Status::Na | Status::Skip => {}
                }
            }
        }
        rates.sort_by_key(|rate| Reverse((rate.pass, rate.warn, rate.fail)));
        let scores: Vec<_> = ranked.iter().map(|site| site.shown().score).collect();
        let capped = ranked.iter().filter(|site| site.shown().uncapped.is_some()).count();
        (!scores.is_empty()).then_some(Self { scores, capped, rates })
    }

    pub(super) fn sites(&self) -> usize {
        self.scores.len()
    }

    /// The highest score that at least this many percent of the sites reach.
    pub(super) fn reached_by(&self, percent: usize) -> u8 {
        self.scores[(self.sites() * percent).div_ceil(100) - 1]
    }

    pub(super) fn histogram(&self) -> Vec<Bin> {
        let mut counts = [0; 100 / BIN];
        self.scores.iter().for_each(|&score| counts[usize::from(score.min(99)) / BIN] += 1);
        let tallest = counts.into_iter().max().unwrap_or(1) as f64;
        let bin = |(sites, lowest): (usize, usize)| Bin {
            lowest,
            highest: if lowest + BIN == 100 { 100 } else { lowest + BIN - 1 },
            sites,
            height: (1000.0 * sites as f64 / tallest).round() / 10.0,
        };
        counts.into_iter().zip((0..).step_by(BIN)).map(bin).collect()
    }

    /// The layer's checks that gave a verdict on some site, the most often passed first.
    pub(super) fn rates_in(&self, layer: &Layer) -> Vec<&Rate> {
        self.rates.iter().filter(|rate| rate.check.layer == *layer && rate.judged() > 0).collect()
    }

    pub(super) fn never_judged(&self) -> usize {
        self.rates.iter().filter(|rate| rate.judged() == 0).count()
    }

    /// In percent of the ranked sites.
    pub(super) fn share(&self, sites: &usize) -> f64 {
        (10_000.0 * *sites as f64 / self.sites() as f64).round() / 100.0
    }

    /// As `share`, but rounded so that "0%" means none and "100%" means all.
    pub(super) fn percent(&self, sites: &usize) -> String {
        match self.share(sites) {
            share if *sites > 0 && share < 1.0 => "<1%".to_owned(),
            share if *sites < self.sites() && share > 99.0 => ">99%".to_owned(),
            share => format!("{share:.0}%"),
        }
    }
}

impl Rate {
    pub(super) fn judged(&self) -> usize {
        self.pass + self.warn + self.fail
    }
}
