//! Work that takes seconds, such as a graph or an audit.
//!
//! One job runs at a time, in the order of asking, so that their memory never adds up. A request waits for a result only
//! briefly, since a browser has few connections and the tiles need them.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Sender},
    },
    thread,
    time::Duration,
};

use crate::http::{Code, HttpError};

const BRIEF_WAIT: Duration = Duration::from_millis(200);

type Work = Box<dyn FnOnce() + Send>;

static QUEUE: LazyLock<Sender<Work>> = LazyLock::new(|| {
    let (sender, jobs) = mpsc::channel::<Work>();
    thread::spawn(move || jobs.into_iter().for_each(|job| job()));
    sender
});

/// The result of a job, once there is one.
pub struct Job<T> {
    result: Mutex<Option<Result<Arc<T>, String>>>,
    is_done: Condvar,
}

impl<T: Send + Sync + 'static> Job<T> {
    /// The job is left out if nobody holds its result when its turn comes.
    pub fn start(job: impl FnOnce() -> Result<T, Box<dyn std::error::Error>> + Send + 'static) -> Arc<Self> {
        let own = Arc::new(Self { result: Mutex::new(None), is_done: Condvar::new() });
        let wanted = Arc::downgrade(&own);
        _ = QUEUE.send(Box::new(move || {
            let Some(own) = wanted.upgrade() else { return };
            let result = catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| Err("swb has a fault here".into()));
            *lock(&own.result) = Some(result.map(Arc::new).map_err(|error| error.to_string()));
            own.is_done.notify_all();
        }));
        own
    }

    /// The result, or after a brief wait a error that tells the page to ask again.
    pub fn get(&self) -> Result<Arc<T>, HttpError> {
        let waited = self.is_done.wait_timeout_while(lock(&self.result), BRIEF_WAIT, |result| result.is_none());
        match waited.unwrap_or_else(PoisonError::into_inner).0.clone() {
            Some(result) => result.map_err(|why| HttpError(Code::Conflict, why)),
            None => Err(HttpError(Code::Accepted, "not ready yet; ask again".into())),
        }
    }

    /// The result, if the job has succeeded by now.
    pub fn ready(&self) -> Option<Arc<T>> {
        lock(&self.result).clone()?.ok()
    }
}

/// A request that has panicked must not take later ones with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
