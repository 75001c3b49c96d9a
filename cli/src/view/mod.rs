//! The server behind `swb view`, and its page.
//!
//! | Files | Job |
//! |---|---|
//! | `http`, `guard`, `key` | read requests within limits, and refuse those of other sites and other users |
//! | `api`, `params`, `assets` | say what each address answers |
//! | `session`, `open_shard`, `open_map` | keep the last good state of the files, and replace it after a save |
//! | `slow` | runs long work in the background, one job at a time |
//! | `memory` | keeps the allocator from hoarding |
//! | `tiles`, `cells`, `features`, `journey`, `findings`, `changes` | work out one kind of answer each |
//! | `page/` | the page, whose `main.js` lists its modules |

mod api;
mod assets;
mod cells;
mod changes;
mod features;
mod findings;
mod guard;
mod http;
mod journey;
mod key;
pub mod memory;
mod open_map;
mod open_shard;
mod params;
mod session;
mod slow;
mod tiles;

use std::{
    io,
    net::TcpListener,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

pub use self::{
    key::{Key, open_browser},
    open_shard::Sources,
    session::Session,
};

/// Answers requests in the background, until the program ends.
pub fn serve(listener: TcpListener, key: Key, session: Arc<Session>) -> io::Result<()> {
    let port = listener.local_addr()?.port();
    let answer = move |request: &http::Request<'_>| match guard::check(request, port, &key) {
        Ok(path) => api::answer(&session, path, request.query),
        Err(refusal) => refusal.into(),
    };
    thread::Builder::new().spawn(move || http::serve(&listener, &answer)).map(drop)
}

/// A request that has panicked must not take later ones with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
