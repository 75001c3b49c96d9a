//! A command that is left running, and a client for its server.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::swb;

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_mins(2);

pub fn sample_shard() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    swb_sample::write_island_shard(folder.path()).unwrap();
    folder
}

pub struct Running {
    child: Child,
    /// Of both streams, in the order of writing.
    lines: Receiver<String>,
}

impl Running {
    pub fn start(folder: impl AsRef<Path>, arguments: &str) -> Self {
        Self::of(swb(folder, arguments))
    }

    pub fn of(mut command: Command) -> Self {
        let ((output, writer), (sender, lines)) = (std::io::pipe().unwrap(), mpsc::channel());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        thread::spawn(move || BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
        Self { child, lines }
    }

    /// All that it prints from now up to a line with this text.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let mut said = String::new();
        while !said.contains(text) {
            let line = self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {text:?} in:\n{said}"));
            said += &(line + "\n");
        }
        said
    }

    /// A file under /proc.
    #[cfg(target_os = "linux")]
    pub fn fact(&self, name: &str) -> std::path::PathBuf {
        format!("/proc/{}/{name}", self.child.id()).into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

pub struct Viewer {
    pub running: Running,
    /// Such as `127.0.0.1:4000`.
    pub host: String,
    /// The path that every address begins with, without its last slash.
    pub home: String,
}

pub struct Reply {
    pub code: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Viewer {
    pub fn start(folder: impl AsRef<Path>, arguments: &str) -> Self {
        Self::of(swb(folder, &format!("view --port 0 --no-open {arguments}")))
    }

    pub fn of(command: Command) -> Self {
        let running = Running::of(command);
        let first = running.until("\n");
        let port = first.trim().strip_prefix("http://127.0.0.1:").unwrap_or_else(|| panic!("{first}"));
        let (port, key) = port.trim_end_matches('/').split_once('/').unwrap();
        Self { host: format!("127.0.0.1:{port}"), home: format!("/{key}"), running }
    }

    /// Sends any bytes, and reads until the server closes the connection.
    pub fn send(&self, request: &str) -> Reply {
        let (mut stream, mut bytes) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut bytes).unwrap();
        let body = bytes.split_off(bytes.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(bytes).unwrap();
        Reply { code: head[9..12].parse().unwrap(), head, body }
    }

    /// Asks again while the answer is not ready.
    pub fn get(&self, path: &str) -> Reply {
        let request = format!("GET {}{path} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", self.home, self.host);
        (0..600).map(|_| self.send(&request)).find(|reply| reply.code != 202).unwrap()
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        let Reply { code, body, .. } = self.get(path);
        assert_eq!(code, 200, "{path}: {}", String::from_utf8_lossy(&body));
        serde_json::from_slice(&body).unwrap()
    }
}
