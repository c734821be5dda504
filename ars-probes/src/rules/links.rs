//! Whether enough of a document's links resolve.

use ars_registry::Status;

use super::verdict::Verdict;
use crate::evidence::links::LinkCheck;
use crate::evidence::{Citation, Miss};

/// Pass if 80% of the links that count resolve. `weigh` says how certain a broken link is.
pub(super) fn resolve(source: &Citation, links: &[LinkCheck], weigh: fn(Miss) -> Miss) -> Verdict {
    let (mut resolved, mut broken, mut left_out) = (0, Vec::new(), Vec::new());
    for link in links {
        match link {
            LinkCheck::Resolves => resolved += 1,
            LinkCheck::Broken(miss) => broken.push(weigh(miss.clone())),
            LinkCheck::LeftOut(miss) => left_out.push(miss.clone()),
        }
    }
    let counted = resolved + broken.len();
    if let Some(miss) = Miss::all(left_out).filter(|_| counted == 0) {
        return miss.verdict(Status::Skip);
    }
    let is_enough = |good: usize| good * 5 >= counted * 4;
    let unsure = broken.iter().filter(|miss| miss.is_unanswered()).count();
    let all = Miss::all(broken.iter().cloned());
    let faults = all.as_ref().map(|miss| format!(": {}", miss.explain())).unwrap_or_default();
    let outcome = format!("has links of which {resolved} of {counted} resolve{faults}");
    source
        .measured(is_enough(resolved), outcome)
        .also_at(broken.into_iter().filter_map(|miss| miss.url))
        .unless(all.as_ref().filter(|_| is_enough(resolved + unsure)))
}
