//! What holds whatever a site answers. Each case comes from a seed, which a failure names.
//!
//! `ARS_SEEDS=1000..5000 cargo test -p ars-probes any_answer` tries other seeds.

mod garbled_site;
mod garbling;
mod tool_calls;

use std::ops::Range;

use fastrand::Rng;

/// The first `usual` seeds, unless `ARS_SEEDS` names others.
fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("ARS_SEEDS") else { return 0..usual };
    let bounds =
        range.split_once("..").and_then(|(from, to)| from.parse().ok().zip(to.parse().ok()));
    let (from, to) = bounds.expect("ARS_SEEDS is a range such as 0..1000");
    from..to
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn one_in(rng: &mut Rng, chances: usize) -> bool {
    rng.usize(..chances) == 0
}
