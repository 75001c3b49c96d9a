//! Work that takes seconds, such as a graph or an audit.
//!
//! One job runs at a time, in the order of asking, so that their memory never adds up. A request waits for a result only
//! briefly, since a browser has few connections and the tiles need them.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Condvar, LazyLock, Mutex, PoisonError,
        mpsc::{self, Sender},
    },
    thread,
    time::Duration,
};

use anyhow::{Result, anyhow};

use super::{
    http::{Code, Refusal},
    lock,
};
use crate::console::describe;

const BRIEF_WAIT: Duration = Duration::from_millis(200);

type Job = Box<dyn FnOnce() + Send>;

static QUEUE: LazyLock<Sender<Job>> = LazyLock::new(|| {
    let (sender, jobs) = mpsc::channel::<Job>();
    thread::spawn(move || jobs.into_iter().for_each(|job| job()));
    sender
});

/// The result of a job, once there is one.
pub struct Slow<T> {
    result: Mutex<Option<Result<Arc<T>, String>>>,
    is_done: Condvar,
}

impl<T: Send + Sync + 'static> Slow<T> {
    /// The job is left out if nobody holds its result when its turn comes.
    pub fn start(job: impl FnOnce() -> Result<T> + Send + 'static) -> Arc<Self> {
        let slow = Arc::new(Self { result: Mutex::new(None), is_done: Condvar::new() });
        let wanted = Arc::downgrade(&slow);
        _ = QUEUE.send(Box::new(move || {
            let Some(slow) = wanted.upgrade() else { return };
            let result = catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| Err(anyhow!("swb has a fault here")));
            *lock(&slow.result) = Some(result.map(Arc::new).map_err(|error| describe(&error)));
            slow.is_done.notify_all();
        }));
        slow
    }

    /// The result, or after a brief wait a refusal that tells the page to ask again.
    pub fn get(&self) -> Result<Arc<T>, Refusal> {
        let waited = self.is_done.wait_timeout_while(lock(&self.result), BRIEF_WAIT, |result| result.is_none());
        match waited.unwrap_or_else(PoisonError::into_inner).0.clone() {
            Some(result) => result.map_err(|why| Refusal(Code::Conflict, why)),
            None => Err(Refusal(Code::Accepted, "not ready yet; ask again".into())),
        }
    }

    /// The result, if the job has succeeded by now.
    pub fn ready(&self) -> Option<Arc<T>> {
        lock(&self.result).clone()?.ok()
    }
}
