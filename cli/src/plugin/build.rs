//! Compiles the plug-in against the owner's own server.
//!
//! The server has no stable interface and many shards change it, so a plug-in that was built elsewhere might not fit.
//! Built here, a misfit is an error now and not at the next boot. The sources are part of this program, and need no
//! package feed.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
};

use anyhow::{Context, Result, bail};
use swb_shard::server::layout;

use super::files::SOURCES;
use crate::{
    console::note,
    signals::{self, TemporaryFolder},
};

/// How the name of the temporary folder of a build begins.
pub const FOLDER_PREFIX: &str = "swb-plugin-";
const LOG: &str = "build.log";

/// The bytes of each assembly, given by the path that it is to have.
pub fn compile(root: &Path, references: &[PathBuf], assemblies: &[&str]) -> Result<Vec<Vec<u8>>> {
    note("compiling the plug-in against this server");
    let failure = "cannot write the plug-in's sources in the temporary folder";
    let folder = TemporaryFolder::new(FOLDER_PREFIX).context(failure)?;
    signals::uninterrupted(|| lay_out(folder.path(), references)).context(failure)?;
    let framework = layout::framework(root).map(|name| format!("-p:TargetFramework={name}"));
    let mut arguments = vec!["build", "Swb.ModernUO", "--configuration", "Release", "--output", "built"];
    arguments.extend(["--disable-build-servers", "-noAutoResponse", "-maxCpuCount:1", "-p:RunAnalyzers=false"]);
    arguments.extend(framework.as_deref());
    let status = dotnet(folder.path(), &arguments).context(
        "cannot run dotnet; install the .NET SDK that builds the server, and put its folder in PATH or DOTNET_ROOT",
    )?;
    if !status.success() {
        let log = fs::read(folder.path().join(LOG)).context("cannot read what dotnet printed")?;
        String::from_utf8_lossy(&log).lines().filter(|line| !line.trim().is_empty()).take(30).for_each(note);
        bail!(
            "{}: the plug-in does not compile against this server, and nothing was changed; \
             check that the .NET SDK is the one that builds the server, and that swb is as new as the server",
            root.display()
        );
    }
    let read =
        |name| fs::read(folder.path().join("built").join(name)).with_context(|| format!("dotnet made no {name}"));
    assemblies.iter().filter_map(|path| path.rsplit('/').next()).map(read).collect()
}

/// The build is outside the server's folder, whose own build settings would apply to it and ask for packages. The
/// references are copied in, because a project file takes several characters of a path for its own syntax.
fn lay_out(folder: &Path, references: &[PathBuf]) -> io::Result<()> {
    for (name, text) in SOURCES.iter().chain(&[("global.json", "{}")]) {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)?;
    }
    let owner = folder.join("owner");
    fs::create_dir(&owner)?;
    for path in references {
        fs::copy(path, owner.join(path.file_name().unwrap_or_default()))?;
    }
    Ok(())
}

fn dotnet(folder: &Path, arguments: &[&str]) -> io::Result<ExitStatus> {
    // Its own temporary files go with ours.
    let scratch = std::path::absolute(folder.join("scratch"))?;
    fs::create_dir(&scratch)?;
    let run = |program: &Path| {
        let quiet = [("DOTNET_CLI_TELEMETRY_OPTOUT", "1"), ("DOTNET_NOLOGO", "1"), ("DOTNET_EnableDiagnostics", "0")];
        let (mut command, log) = (Command::new(program), File::create(folder.join(LOG))?);
        command.args(arguments).envs(quiet).envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, &scratch)));
        signals::run_until_interrupt(
            command.current_dir(folder).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log),
        )
    };
    match (run(Path::new("dotnet")), std::env::var_os("DOTNET_ROOT")) {
        (Err(error), Some(root)) if error.kind() == ErrorKind::NotFound => run(&Path::new(&root).join("dotnet")),
        (status, _) => status,
    }
}
