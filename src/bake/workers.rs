//! Shares numbered jobs among threads.

use std::{
    num::NonZeroUsize,
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

/// Gives each job's result, in order. The calling thread works too, and between its jobs tells
/// `watch` how many have been taken. If that breaks, there is no result.
pub fn map<T: Send>(
    count: usize,
    threads: NonZeroUsize,
    job: impl Fn(usize) -> T + Sync,
    mut watch: impl FnMut(usize) -> ControlFlow<()>,
) -> Option<Vec<T>> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Relaxed)).filter(|&number| number < count);
    let work = || std::iter::from_fn(take).map(|number| (number, job(number)));
    let mut results = thread::scope(|scope| {
        // With fewer threads than were asked for, it only takes longer.
        let spawn = |_| {
            let builder = thread::Builder::new().name("bake".into());
            builder.spawn_scoped(scope, || work().collect::<Vec<_>>()).ok()
        };
        let others: Vec<_> = (1..threads.get().min(count)).filter_map(spawn).collect();
        let mut results = Vec::with_capacity(count);
        for result in work() {
            if watch(result.0).is_break() {
                next.store(count, Relaxed);
                return None;
            }
            results.push(result);
        }
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        Some(results)
    })?;
    results.sort_unstable_by_key(|&(number, _)| number);
    Some(results.into_iter().map(|(_, result)| result).collect())
}
