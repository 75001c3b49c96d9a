//! Where things lie in a server's folder, which unless it says otherwise is ModernUO's. Each path starts from that folder.

use std::path::{Path, PathBuf};

use swb_files::{FileError, FileProblem, Folders, Notice};

use super::kind::Server;

/// The folder of the world data.
pub(crate) const DATA: &str = "Data";
pub(crate) const CONFIGURATION: &str = "Configuration";
pub(crate) const SETTINGS_NAME: &str = "modernuo.json";
const CORRECTIONS_NAME: &str = "swb-corrections.json";
/// The files in a client folder that tell the client's version: ClassicUO's settings, and the original client.
pub(crate) const VERSION_FILES: [&str; 2] = ["settings.json", "client.exe"];

/// ServUO's main settings, which RunUO lacks.
pub(crate) const SERVUO_SETTINGS: &str = "Config/Server.cfg";

/// The file that defines the maps.
pub const MAP_DEFINITIONS: &str = "Data/map-definitions.json";
/// The file that defines the regions.
pub const REGIONS: &str = "Data/regions.json";
/// The folder in which the server looks for bakes.
pub const BAKES: &str = "Data/Pathfinding";

/// The snapshot that the plug-in writes.
pub const SNAPSHOT: &str = "swb-live/snapshot.jsonl.gz";

/// The folder of the assemblies, from which the server looks for the entries of [`ASSEMBLY_LIST`].
pub const ASSEMBLIES: &str = "Assemblies";
/// The list of the assemblies that the server loads.
pub const ASSEMBLY_LIST: &str = "Data/assemblies.json";
/// The assembly that a stock [`ASSEMBLY_LIST`] has.
pub const STOCK_ASSEMBLY: &str = "UOContent.dll";
/// The server's assemblies that a plug-in refers to. Each is in the server's folder, or in [`ASSEMBLIES`].
const REFERENCES: [&str; 3] = ["Server.dll", STOCK_ASSEMBLY, "Logger.dll"];
/// The file that tells which .NET the server runs on.
const RUNTIME_CONFIGURATION: &str = "ModernUO.runtimeconfig.json";
/// The plug-in's assemblies, its loader aside.
pub const PLUGIN_ASSEMBLIES: [&str; 2] = ["Assemblies/Swb.dll", "Assemblies/Swb.ModernUO.dll"];
/// The record of what the plug-in was built against.
pub const PLUGIN_RECEIPT: &str = "Assemblies/Swb.installed.json";

/// A place for the assembly that the server is told about, which loads the rest of the plug-in.
#[derive(Debug, Clone, Copy)]
pub struct Loader {
    /// Its file.
    pub file: &'static str,
    /// Its entry in [`ASSEMBLY_LIST`].
    pub entry: &'static str,
}

impl Loader {
    /// Beside the list, where a shard's repository tracks it.
    pub const IN_DATA: Self = Self { file: "Data/Swb.Loader.dll", entry: "../Data/Swb.Loader.dll" };
    /// With the other assemblies.
    pub const IN_ASSEMBLIES: Self = Self { file: "Assemblies/Swb.Loader.dll", entry: "Swb.Loader.dll" };
}

/// Joins a path that is written with `/` to the server's folder, with the system's own separator.
pub(crate) fn under(root: &Path, path: &str) -> PathBuf {
    path.split('/').fold(root.into(), |folder, name| folder.join(name))
}

/// The server's folder and its kind, if `folder` or its `Distribution` is one.
pub fn locate(folder: &Path) -> Option<(PathBuf, Server)> {
    let has = |name: &str| under(folder, name).exists();
    let mut roots = [folder.to_owned(), folder.join("Distribution")].into_iter();
    if let Some(root) = roots.find(|root| under(root, MAP_DEFINITIONS).is_file()) {
        return Some((root, Server::ModernUo));
    }
    // Some shards move their regions. A folder of scripts is no sign by itself, since any project may have one.
    let is_shard = has("Data/Regions.xml")
        || (scripts_folder(folder).is_some() && (has(SERVUO_SETTINGS) || has("Data/Decoration")));
    let is_servuo = [SERVUO_SETTINGS, "ServUO.exe", "ServUO.sln"].into_iter().any(has);
    is_shard.then(|| (folder.into(), if is_servuo { Server::ServUo } else { Server::RunUo }))
}

/// The files of the server's assemblies that a plug-in refers to.
pub fn references(root: &Path) -> Result<Vec<PathBuf>, FileError> {
    let find = |name: &str| {
        let missing = || format!("has no {name}; build the server first, with its publish script");
        let found = [root.join(name), root.join(ASSEMBLIES).join(name)].into_iter().find(|path| path.is_file());
        found.ok_or_else(|| FileProblem::Content(missing()).in_file(root))
    };
    REFERENCES.into_iter().map(find).collect()
}

/// The version of .NET that the server runs on, such as `net10.0`, if it says.
pub fn framework(root: &Path) -> Option<String> {
    let configuration: serde_json::Value = crate::json::read(&root.join(RUNTIME_CONFIGURATION)).ok()?;
    let name = configuration["runtimeOptions"]["tfm"].as_str()?;
    name.strip_prefix("net")?.parse::<f32>().is_ok().then(|| name.into())
}

/// The folder whose scripts ServUO or RunUO compiles.
pub(crate) fn scripts_folder(root: &Path) -> Option<&'static str> {
    ["Scripts", "Data/Scripts", "Source/Scripts"].into_iter().find(|name| under(root, name).is_dir())
}

/// A configured folder, which may be relative, and written with the other system's separator.
pub(crate) fn existing_folder(base: &Path, text: &str) -> Option<PathBuf> {
    [text, &text.replace('\\', "/")].into_iter().map(|text| base.join(text)).find(|path| path.is_dir())
}

/// Where a shard's own corrections to the tile table belong.
pub(crate) fn corrections_file(root: &Path) -> PathBuf {
    root.join(CONFIGURATION).join(CORRECTIONS_NAME)
}

/// That file, if there is one. As on Windows, the name's letter case does not count.
pub(crate) fn find_corrections(root: &Path, notices: &mut Vec<Notice>) -> Option<PathBuf> {
    // Notepad adds `.txt` and Explorer hides it, and a name is easily mistyped.
    let is_meant = |name: &str| {
        let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
        letters.to_ascii_lowercase().starts_with("swbcorrection")
    };
    let exact = Some(corrections_file(root)).filter(|path| path.exists());
    let Ok(listed) = Folders::list(&[root.join(CONFIGURATION)]) else { return exact };
    let found = listed.find(CORRECTIONS_NAME, notices).or(exact);
    if found.is_none() {
        let text = format!("is not read; to have it used, rename it to {CORRECTIONS_NAME}");
        notices.extend(listed.paths_where(is_meant).map(|path| Notice::warning(&text).about(&path)));
    }
    found
}

/// Where a shard's own snapshot is, if it has one.
pub fn snapshot(root: &Path) -> PathBuf {
    under(root, SNAPSHOT)
}

/// Where a shard keeps its audit file. With no server's folder, that is the current folder.
pub fn audit_file(root: Option<&Path>) -> PathBuf {
    root.map(|root| root.join(DATA)).unwrap_or_default().join("swb-audit.json")
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
