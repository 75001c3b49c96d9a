//! `swb view`.

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
    sync::Arc,
    thread,
};

use anyhow::{Context, Result};
use swb_view::{Key, Session, ViewOptions};

use crate::{
    console::{Console, Status, describe_error, describe_notice, note},
    world::WorldArgs,
};

/// The same port each time keeps bookmarks working.
const USUAL_PORT: u16 = 8593;

/// Show the map in a browser, and follow changes to its files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb view                       In a shard's folder
  swb view --sample --live       The built-in island, with houses and stuck places
  swb view --client maps --map 32 --size 512x768
  swb view --port 0 --no-open    Print the address of a free port, and open no browser

It listens on 127.0.0.1 alone, and answers only at the address that it prints, which holds a key that is kept in your \
user's own folder. It needs no bake, changes none of the shard's files, and runs until Ctrl-C.")]
pub struct Args {
    /// The port to listen on; 0 takes a free one [default: 8593, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// A JSON file of placed multis, items and mobiles, for a single --map
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// A bake, or a folder of them; it changes the speed and never the answers
    #[arg(long, value_name = "FILE")]
    bake: Option<PathBuf>,
    #[command(flatten)]
    world: WorldArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        keep_memory_small();
        let (scene, bake) = (self.scene.clone(), self.bake.clone());
        let options = ViewOptions { scene, bake, describe_error, describe_notice };
        let session = Arc::new(Session::open(self.world.options(None)?, options)?);
        let mut warnings = session.shard(None).warnings.clone();
        warnings.extend(session.shard(None).data.errors.iter().map(ToString::to_string));
        let mut has_failed = !session.shard(None).data.errors.is_empty();
        let maps = session.definitions();
        match session.load(maps.first().context("there is no map to show")?.clone(), None) {
            Ok(first) => warnings.extend(first.warnings.iter().cloned()),
            Err(error) if maps.len() == 1 => return Err(error.into()),
            Err(error) => has_failed = console.error(&error.into()) == Status::Error,
        }

        let listener = self.listen()?;
        let key = Key::of_user().or_else(|error| {
            warnings.push(format!("{error}; bookmarks will last only for this run"));
            Key::new()
        })?;
        let address = format!("http://{}/{key}/", listener.local_addr()?);
        swb_view::serve(listener, key, Arc::clone(&session)).context("cannot start the server")?;
        console.line(&address);
        console.flush();
        console.notices(session.shard(None).data.notice());
        for warning in warnings {
            console.warn(warning);
        }
        note("the map is at that address, and follows changes to its files; Ctrl-C stops it");
        if !self.no_open {
            // Some systems' openers return only when the browser is closed.
            thread::spawn(move || {
                if swb_view::open_browser(&address).is_err() {
                    note(format_args!("note: cannot open a browser; open {address} in one"));
                }
            });
        }
        follow_saves(&session, has_failed)
    }

    fn listen(&self) -> Result<TcpListener> {
        let (bind, port) = (|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)), self.port.unwrap_or(USUAL_PORT));
        let bound = bind(port).or_else(|error: io::Error| if self.port.is_none() { bind(0) } else { Err(error) });
        bound.with_context(|| format!("cannot listen on port {port} (choose another with --port, or 0 for a free one)"))
    }
}

fn follow_saves(session: &Session, mut has_failed: bool) -> ! {
    loop {
        let reloaded = session.follow_save(has_failed);
        for (map, cells) in &reloaded.changed {
            let changes = if *cells == 0 { String::new() } else { format!("; {cells} cell(s) changed") };
            note(format_args!("{map}: read again{changes}"));
        }
        for problem in &reloaded.problems {
            note(format_args!("warning: {problem} (the last good state is still shown)"));
        }
        has_failed = !reloaded.problems.is_empty();
    }
}

/// Has large blocks go back to the system when they are freed, and has all threads share two heaps.
///
/// By default glibc keeps freed blocks of up to 32 MB, in a heap for each thread, so every save would leave some behind.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn keep_memory_small() {
    // SAFETY: both calls only set a number in the allocator, and no other thread is allocating yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}

/// Other systems' allocators are left as they are.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn keep_memory_small() {}
