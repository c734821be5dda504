//! Spreads work on many files over the machine's cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, panic, thread};

/// Converting a page recurses once for each level of it, with large frames in a debug build.
const STACK_BYTES: usize = 16 << 20;

/// The results, in the order of the items.
pub(crate) fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || -> Vec<_> {
        let turns = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|index| Some((index, work(items.get(index)?)))).collect()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let mut done = thread::scope(|scope| {
        let start =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take_turns);
        let threads: Vec<_> = (0..cores).flat_map(start).collect();
        let joined =
            threads.into_iter().map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        joined.flatten().collect::<Vec<_>>()
    });
    // Something is left only if no thread could be started.
    done.extend(take_turns());
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
