//! Work that takes seconds, such as a graph or an audit.
//!
//! A queue runs one job at a time, in the order of asking, so that their memory never adds up. A request waits for a result
//! only briefly, since a browser has few connections and the tiles need them.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Sender},
    },
    thread,
    time::Duration,
};

use crate::{
    http::{Code, HttpError},
    kept::Kept,
};

const BRIEF_WAIT: Duration = Duration::from_millis(200);

pub type Failure = Box<dyn std::error::Error>;

/// What a job does.
pub trait Work<T>: FnOnce() -> Result<T, Failure> + Send + 'static {}
impl<T, F: FnOnce() -> Result<T, Failure> + Send + 'static> Work<T> for F {}

pub enum Queue {
    /// What a picture or a card is waiting for.
    Answers,
    /// They take much longer, and no answer should wait for one.
    Audits,
}

type Turn = Box<dyn FnOnce() + Send>;

static QUEUES: LazyLock<[Sender<Turn>; 2]> = LazyLock::new(|| {
    [(); 2].map(|()| {
        let (sender, turns) = mpsc::channel::<Turn>();
        thread::spawn(move || turns.into_iter().for_each(|turn| turn()));
        sender
    })
});

/// The result of a job, once there is one.
pub struct Job<T> {
    result: Mutex<Option<Result<Arc<T>, String>>>,
    is_done: Condvar,
}

impl<T: Send + Sync + 'static> Job<T> {
    /// The job is left out if nobody holds its result when its turn comes.
    pub fn start(queue: Queue, job: impl Work<T>) -> Arc<Self> {
        let own = Arc::new(Self { result: Mutex::new(None), is_done: Condvar::new() });
        let wanted = Arc::downgrade(&own);
        _ = QUEUES[queue as usize].send(Box::new(move || {
            let Some(own) = wanted.upgrade() else { return };
            let result = catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| Err("swb has a fault here".into()));
            *lock(&own.result) = Some(result.map(Arc::new).map_err(|error| error.to_string()));
            own.is_done.notify_all();
        }));
        own
    }

    /// The result, or after a brief wait an error that tells the page to ask again.
    pub fn get(&self) -> Result<Arc<T>, HttpError> {
        let waited = self.is_done.wait_timeout_while(lock(&self.result), BRIEF_WAIT, |result| result.is_none());
        match waited.unwrap_or_else(PoisonError::into_inner).0.clone() {
            Some(result) => result.map_err(|why| HttpError(Code::Conflict, why)),
            None => Err(ask_again()),
        }
    }

    /// The result, if the job has succeeded by now.
    pub fn ready(&self) -> Option<Arc<T>> {
        lock(&self.result).clone()?.ok()
    }
}

/// The jobs for the last few questions.
pub struct Jobs<Q, T>(Mutex<Kept<(Q, Arc<Job<T>>)>>);

impl<Q: Copy + PartialEq, T: Send + Sync + 'static> Jobs<Q, T> {
    pub fn new(limit: u64) -> Self {
        Self(Mutex::new(Kept::new(limit, |_| 1)))
    }

    /// [`Job::get`] for a question. If it has no job, `work` is started as soon as there is room.
    pub fn get(&self, question: Q, work: impl Work<T>) -> Result<Arc<T>, HttpError> {
        let mut kept = lock(&self.0);
        let known = kept.find(|(own, _)| *own == question).map(|(_, job)| job);
        let job = known.or_else(|| kept.make_room().then(|| Self::add(&mut kept, question, work)));
        drop(kept);
        job.ok_or_else(wait_turn)?.get()
    }

    pub fn start(&self, question: Q, work: impl Work<T>) {
        Self::add(&mut lock(&self.0), question, work);
    }

    fn add(kept: &mut Kept<(Q, Arc<Job<T>>)>, question: Q, work: impl Work<T>) -> Arc<Job<T>> {
        let job = Job::start(Queue::Answers, work);
        kept.add((question, Arc::clone(&job)));
        job
    }

    pub fn ready(&self, question: Q) -> Option<Arc<T>> {
        lock(&self.0).iter().find(|(own, _)| *own == question)?.1.ready()
    }

    /// The last to be asked for.
    pub fn last(&self) -> Option<(Q, Arc<Job<T>>)> {
        lock(&self.0).iter().last().cloned()
    }

    pub fn keep_last(&self) {
        lock(&self.0).keep_last();
    }
}

fn ask_again() -> HttpError {
    HttpError(Code::Accepted, String::new())
}

/// Tells the page to ask again, after a brief wait.
pub fn wait_turn() -> HttpError {
    thread::sleep(BRIEF_WAIT);
    ask_again()
}

/// A request that has panicked must not take later ones with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
