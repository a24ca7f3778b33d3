//! When work is shared between threads.

use std::sync::Once;

use rayon::prelude::*;

/// Less work than this is done before a thread could start.
const FEWEST_FOR_THREADS: usize = 24;

pub(crate) fn map_in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < FEWEST_FOR_THREADS {
        return items.iter().map(work).collect();
    }
    map_large(items, work)
}

/// For items of which two are already worth a thread.
pub(crate) fn map_large<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < 2 {
        return items.iter().map(work).collect();
    }
    start();
    // Files differ a thousandfold in cost, so each is a job of its own.
    items.par_iter().with_max_len(1).map(&work).collect()
}

pub(crate) fn both<A: Send, B: Send>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
    start();
    rayon::join(first, second)
}

fn start() {
    static START: Once = Once::new();
    // The main thread works too, and does not sleep while a new one warms up. Another may end before the process does.
    if std::thread::current().name() == Some("main") {
        // This fails if there is a pool already, which then does the work.
        START.call_once(|| drop(rayon::ThreadPoolBuilder::new().use_current_thread().build_global()));
    }
}
