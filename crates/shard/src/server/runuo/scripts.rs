//! Where the plug-in goes in the folder of ServUO or RunUO, and what it must be fitted to.
//!
//! One error in a script stops such a server. So the plug-in is one file, which is there whole or not at all, and it is
//! made only for a shard whose scripts declare all that it calls.

use std::{
    fs,
    path::{Path, PathBuf},
};

use memchr::memmem;
use swb_files::{FileError, FileProblem, read_text};
use walkdir::WalkDir;

use super::outline::{Member, members};
use crate::server::{
    kind::Server,
    layout::{has_extension, scripts_folder, under},
};

/// The folder of the native libraries, which has a folder `32` and a folder `64`. The script chooses by its process.
pub const NATIVE_FOLDER: &str = "swb-native";
/// The record of what was installed.
pub const RECEIPT: &str = "swb-native/installed.json";
/// The assembly that ServUO's later releases build beforehand, and do not compile at boot.
pub const PREBUILT_SCRIPTS: &str = "Scripts.dll";

/// How the installed script begins.
pub const HEADING: &str = "// swb's plug-in, fitted to this shard.";
const NAMESPACE: &str = "namespace SwbPlugin";

/// The members of the shard's scripts that the plug-in calls. It reaches all others by reflection.
pub const CALLED: &[&str] = &[
    "BaseCreature.CanMoveOverObstacles",
    "BaseCreature.CanOpenDoors",
    "BaseCreature.Controlled",
    "BaseCreature.IsHouseSummonable",
    "BaseCreature.NoHouseRestrictions",
    "BaseDoor.IsFreeToClose()",
    "BaseDoor.Link",
    "BaseDoor.Locked",
    "BaseDoor.Offset",
    "BaseDoor.Open",
    "BaseDoor.UseLocks()",
    "BaseHouse.HasAccess(Mobile)",
    "BaseHouse.IsAosRules",
    "BaseHouse.IsBanned(Mobile)",
    "BaseHouse.IsCombatRestricted(Mobile)",
    "BaseHouse.IsInside(Point3D,int)",
    "BaseHouse.Public",
    "BaseHouseDoor.CheckAccess(Mobile)",
    "FastAStarAlgorithm.Instance",
    "HouseFoundation.Customizer",
    "HouseRegion.House",
    "MovementImpl.AlwaysIgnoreDoors",
    "MovementImpl.IgnoreMovableImpassables",
    "MovementPath.OverrideAlgorithm",
    "MovementPath.Path_OnTarget(Mobile,object)",
    "SpellHelper.GetSurfaceTop(IPoint3D)",
    "UsageAttribute.UsageAttribute(string)",
];

/// The class that the plug-in derives from.
const SEARCH: &str = "PathAlgorithm";

/// What the plug-in uses of the server's core, and RunUO 2.0 or a shard that has cut out an era may lack. The core's source
/// may not be at hand, so the scripts must name each.
pub const CORE_NAMES: &[&str] = &["CantWalk", "Expansion", "IsDeadBondedPet", "IsGhost", "MaxItemValue", "StaticTile"];

/// The FNV-1a hash that the script checks before it loads a library, since a damaged one can kill the server.
pub fn checksum(library: &[u8]) -> String {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    format!("{:016x}\n", library.iter().fold(0xCBF2_9CE4_8422_2325, mix))
}

/// The scripts of a shard.
#[derive(Debug, Clone)]
pub struct Scripts {
    root: PathBuf,
    folder: &'static str,
    server: Server,
}

impl Scripts {
    /// Those in a server's folder.
    pub fn of(root: &Path, server: Server) -> Self {
        Self { root: root.into(), folder: scripts_folder(root).unwrap_or("Scripts"), server }
    }

    /// The plug-in's file, from the server's folder.
    pub fn plugin_file(&self) -> String {
        format!("{}/SwbPlugin.cs", self.folder)
    }

    /// Whether the owner builds the scripts, so that a change to them needs more than a boot.
    pub fn are_prebuilt(&self) -> bool {
        let compiler = read_text(&under(&self.root, "Server/ScriptCompiler.cs")).unwrap_or_default();
        compiler.contains(&format!("LoadFrom(\"{PREBUILT_SCRIPTS}\")")) || self.root.join(PREBUILT_SCRIPTS).is_file()
    }

    /// Whether they were last built with the plug-in among them.
    pub fn were_built_with_plugin(&self) -> bool {
        let name = NAMESPACE.trim_start_matches("namespace ").as_bytes();
        fs::read(self.root.join(PREBUILT_SCRIPTS)).is_ok_and(|assembly| memmem::find(&assembly, name).is_some())
    }

    /// The text of the plug-in's file: its sources joined, and fitted to this shard. It fails if they might not compile here.
    pub fn plugin<'a>(&self, sources: impl Iterator<Item = &'a str>) -> Result<String, FileError> {
        let mut lines = vec![
            HEADING,
            "// Do not edit it: `swb plugin install` replaces it, and `swb plugin remove` takes it out.",
            if self.server == Server::ServUo { "#define SWB_SERVUO" } else { "#define SWB_RUNUO" },
        ];
        if self.searches_take_points()? {
            lines.push("#define SWB_POINT_MOVER");
        }
        for source in sources {
            // In the middle of a file, a `using` must be inside a namespace. So each source's own is opened first.
            let own: Vec<_> = source.trim_start_matches('\u{FEFF}').lines().collect();
            let opening = own.iter().position(|&line| line == NAMESPACE).map_or(0..0, |at| at..own.len().min(at + 2));
            lines.extend([&[""], &own[opening.clone()], &own[..opening.start], &own[opening.end..]].concat());
        }
        Ok(lines.join("\r\n") + "\r\n")
    }

    /// Whether the server's searches take their mover as an `IPoint3D`, and not as a `Mobile`.
    fn searches_take_points(&self) -> Result<bool, FileError> {
        let members = self.read_members()?;
        let has = |signature: &str| members.iter().any(|member| member.signature == signature);
        let takes = |mover: &str| {
            ["CheckCondition", "Find"].iter().all(|name| has(&format!("{SEARCH}.{name}({mover},Map,Point3D,Point3D)")))
        };
        let to_override = members.iter().filter(|it| it.is_abstract && class_of(&it.signature) == SEARCH).count();
        if to_override != 2 || takes("IPoint3D") == takes("Mobile") {
            return Err(
                self.unrecognised(&format!("has no class {SEARCH} with just the stock CheckCondition and Find"))
            );
        }
        let lacking: Vec<_> = CALLED.iter().copied().filter(|signature| !has(signature)).collect();
        if !lacking.is_empty() {
            return Err(self.unrecognised(&format!("has no public {}", lacking.join(", "))));
        }
        Ok(takes("IPoint3D"))
    }

    /// Reads every script, since shards rename and join the files.
    fn read_members(&self) -> Result<Vec<Member>, FileError> {
        let (folder, own_file) = (under(&self.root, self.folder), under(&self.root, &self.plugin_file()));
        let is_wanted = |class: &str| class == SEARCH || CALLED.iter().any(|signature| class_of(signature) == class);
        let (mut found, mut unnamed) = (Vec::new(), CORE_NAMES.to_vec());
        for entry in WalkDir::new(&folder).follow_links(true) {
            let entry = entry.map_err(|error| FileProblem::Io(error.into()).in_file(&folder))?;
            if !entry.file_type().is_file() || !has_extension(entry.path(), &["cs"]) || entry.path() == own_file {
                continue;
            }
            let text = read_text(entry.path())?;
            if text.contains(NAMESPACE) {
                let text = "is another copy of the plug-in, and with two the server would not boot; delete it";
                return Err(FileProblem::Content(text.into()).in_file(entry.path()));
            }
            unnamed.retain(|name| !text.contains(name));
            let word_at = |at: usize| text[at..].trim_start().split(|it: char| !it.is_alphanumeric()).next();
            if memmem::find_iter(text.as_bytes(), "class").filter_map(|at| word_at(at + "class".len())).any(is_wanted) {
                found.extend(members(&text, is_wanted));
            }
        }
        if !unnamed.is_empty() {
            return Err(
                self.unrecognised(&format!("never names {}, which the server may then lack", unnamed.join(", ")))
            );
        }
        Ok(found)
    }

    fn unrecognised(&self, fault: &str) -> FileError {
        let text = format!(
            "{fault}, so the plug-in might not compile, which would stop the server; nothing is installed until the \
             scripts are as in stock {} there",
            self.server
        );
        FileProblem::Content(text).in_file(&under(&self.root, self.folder))
    }
}

fn class_of(signature: &str) -> &str {
    signature.split('.').next().unwrap_or_default()
}
