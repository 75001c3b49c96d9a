//! Runs the real program, and finds the reference material.
#![allow(dead_code, reason = "the benchmarks use only a part")]

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    thread,
};

/// The program, to be run in `folder` with `arguments` split at spaces. Add paths with [`Command::arg`].
pub fn swb(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_swb"));
    command.current_dir(folder).args(arguments.split_whitespace()).env_remove("SOURCE_DATE_EPOCH");
    command.env(USER_FOLDER, env!("CARGO_TARGET_TMPDIR"));
    command
}

/// The variable that says where the viewer keeps its key.
pub const USER_FOLDER: &str = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" };

/// The program under a limit of the shell's `ulimit`, such as `-f 2`.
#[cfg(unix)]
pub fn swb_limited(folder: impl AsRef<Path>, limit: &str, arguments: &str) -> Command {
    let (mut command, script) = (Command::new("sh"), format!(r#"ulimit {limit} && exec "$0" {arguments}"#));
    command.args(["-c", &script, env!("CARGO_BIN_EXE_swb")]).current_dir(folder);
    command
}

/// Tests that a shell has put in the background ignore Ctrl-C, and their children would too.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn restore_ctrl_c(command: &mut Command) -> &mut Command {
    // SAFETY: `signal` is async-signal-safe, as all must be that runs between the fork and the exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    }
}

/// The top of the repository.
pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A path in the reference material, which lies in `shared` beside the repository. Fails if it is not there.
#[track_caller]
pub fn shared(path: &str) -> PathBuf {
    let path = project().with_file_name("shared").join(path);
    assert!(path.exists(), "{} is missing, and the conformance tests need it", path.display());
    path
}

/// Ways to run a command with its output captured.
pub trait Runnable {
    /// Starts it, and leaves it to [`Run::of`].
    fn start(&mut self) -> Child;

    fn run(&mut self) -> Run {
        Run::of(self.start())
    }

    fn run_with_input(&mut self, input: &[u8]) -> Run {
        let mut child = self.start();
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            // The program may stop reading at an error, which its status shows.
            scope.spawn(move || stdin.write_all(input).ok());
            Run::of(child)
        })
    }
}

impl Runnable for Command {
    fn start(&mut self) -> Child {
        self.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }
}

/// How a run ended. The checks can be chained.
#[derive(Debug)]
pub struct Run {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Waits for the end, which must not be a panic.
    pub fn of(child: Child) -> Self {
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { status: status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        let holds = self.status == Some(status);
        self.check(holds, &format!("status {status}"))
    }

    /// Standard output has this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        let holds = self.stdout.contains(text);
        self.check(holds, &format!("{text:?} on standard output"))
    }

    /// Standard error has this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let holds = self.stderr.contains(text);
        self.check(holds, &format!("{text:?} on standard error"))
    }

    /// Neither stream has this text.
    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        let holds = !self.stdout.contains(text) && !self.stderr.contains(text);
        self.check(holds, &format!("no {text:?}"))
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    fn check(self, holds: bool, wanted: &str) -> Self {
        let Self { status, stdout, stderr } = &self;
        assert!(holds, "expected {wanted}; status {status:?}\n-- stdout\n{stdout}-- stderr\n{stderr}");
        self
    }
}
