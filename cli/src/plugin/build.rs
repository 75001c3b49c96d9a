//! Compiles the plug-in against the owner's own server.
//!
//! The server has no stable interface and many shards change it, so a plug-in that was built elsewhere might not fit.
//! Built here, a misfit is an error now and not at the next boot. The sources are part of this program, and need no
//! package feed.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use anyhow::{Context, Result, bail};

use super::ASSEMBLIES;
use crate::console::note;

macro_rules! sources {
    ($($name:literal,)*) => { [$(($name, include_str!(concat!("../../../dotnet/", $name)))),*] };
}

const SOURCES: &[(&str, &str)] = &sources![
    "Directory.Build.props",
    "Swb.Loader/Loader.cs",
    "Swb.Loader/Swb.Loader.csproj",
    "Swb.ModernUO/Commands.cs",
    "Swb.ModernUO/LiveTiles.cs",
    "Swb.ModernUO/Log.cs",
    "Swb.ModernUO/Movers.cs",
    "Swb.ModernUO/Plugin.cs",
    "Swb.ModernUO/Router.cs",
    "Swb.ModernUO/SectorReader.cs",
    "Swb.ModernUO/ServedMaps.cs",
    "Swb.ModernUO/Settings.cs",
    "Swb.ModernUO/Statistics.cs",
    "Swb.ModernUO/Swb.ModernUO.csproj",
    "Swb.ModernUO/Trial.cs",
    "Swb/Geometry.cs",
    "Swb/Graph.cs",
    "Swb/Interop/Call.cs",
    "Swb/Interop/Handle.cs",
    "Swb/Interop/Library.cs",
    "Swb/Interop/Native.g.cs",
    "Swb/Interop/Utf8Strings.cs",
    "Swb/Mover.cs",
    "Swb/Query.cs",
    "Swb/Request.cs",
    "Swb/Search.cs",
    "Swb/SectorContents.cs",
    "Swb/Shard.Tiles.cs",
    "Swb/Shard.cs",
    "Swb/Swb.csproj",
    "Swb/SwbException.cs",
    "Swb/Things.cs",
    "Swb/World.cs",
    "nuget.config",
];

/// The server's assemblies that the plug-in refers to.
pub fn references(root: &Path) -> Result<Vec<PathBuf>> {
    let find = |name: &str| {
        [root.join(name), root.join("Assemblies").join(name)].into_iter().find(|path| path.is_file()).with_context(
            || format!("{}: has no {name}; build the server first, with its publish script", root.display()),
        )
    };
    ["Server.dll", "UOContent.dll", "Logger.dll"].into_iter().map(find).collect()
}

/// The bytes of each of [`ASSEMBLIES`].
pub fn compile(root: &Path, references: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    note("compiling the plug-in against this server");
    let folder = lay_out(references).context("cannot write the plug-in's sources in the temporary folder")?;
    let framework = framework(root).map(|name| format!("-p:TargetFramework={name}"));
    let mut arguments = vec!["build", "Swb.ModernUO", "--configuration", "Release", "--output", "built"];
    arguments.extend(["--disable-build-servers", "-noAutoResponse", "-maxCpuCount:1", "-p:RunAnalyzers=false"]);
    arguments.extend(framework.as_deref());
    let output = dotnet(folder.path(), &arguments).context(
        "cannot run dotnet; install the .NET SDK that builds the server, and put its folder in PATH or DOTNET_ROOT",
    )?;
    if !output.status.success() {
        let text = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat();
        text.lines().filter(|line| !line.trim().is_empty()).take(30).for_each(note);
        bail!(
            "{}: the plug-in does not compile against this server, and nothing was changed; \
             check that the .NET SDK is the one that builds the server, and that swb is as new as the server",
            root.display()
        );
    }
    let read =
        |name| fs::read(folder.path().join("built").join(name)).with_context(|| format!("dotnet made no {name}"));
    ASSEMBLIES.into_iter().map(read).collect()
}

/// The build is outside the server's folder, whose own build settings would apply to it and ask for packages. The
/// references are copied in, because a project file takes several characters of a path for its own syntax.
fn lay_out(references: &[PathBuf]) -> io::Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("swb-plugin-").tempdir()?;
    for (name, text) in SOURCES.iter().chain(&[("global.json", "{}")]) {
        let path = folder.path().join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)?;
    }
    let owner = folder.path().join("owner");
    fs::create_dir(&owner)?;
    for path in references {
        fs::copy(path, owner.join(path.file_name().unwrap_or_default()))?;
    }
    Ok(folder)
}

/// The version of .NET that the server runs on, such as `net10.0`, if it says.
fn framework(root: &Path) -> Option<String> {
    let configuration: serde_json::Value = swb_shard::json::read(&root.join("ModernUO.runtimeconfig.json")).ok()?;
    let name = configuration["runtimeOptions"]["tfm"].as_str()?;
    name.strip_prefix("net")?.parse::<f32>().is_ok().then(|| name.into())
}

fn dotnet(folder: &Path, arguments: &[&str]) -> io::Result<Output> {
    let run = |program: &Path| {
        let quiet = [("DOTNET_CLI_TELEMETRY_OPTOUT", "1"), ("DOTNET_NOLOGO", "1")];
        Command::new(program).args(arguments).envs(quiet).current_dir(folder).output()
    };
    match (run(Path::new("dotnet")), std::env::var_os("DOTNET_ROOT")) {
        (Err(error), Some(root)) if error.kind() == ErrorKind::NotFound => run(&Path::new(&root).join("dotnet")),
        (output, _) => output,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_source_of_the_plug_in_is_in_the_program() {
        let dotnet = Path::new(env!("CARGO_MANIFEST_DIR")).join("../dotnet");
        for folder in ["Swb", "Swb/Interop", "Swb.Loader", "Swb.ModernUO"] {
            for entry in dotnet.join(folder).read_dir().unwrap().map(Result::unwrap) {
                let name = format!("{folder}/{}", entry.file_name().display());
                assert!(entry.path().is_dir() || SOURCES.iter().any(|(listed, _)| *listed == name), "{name}");
            }
        }
    }
}
