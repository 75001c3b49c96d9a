//! Installs the plug-in in the folder of ServUO or RunUO, checks it, and removes it.
//!
//! An installation is one script, and the native libraries. The script is written last and removed first. Without a sound
//! library it leaves the server its own search, so the server boots at every point in between.

use std::{fs, io::Write, path::PathBuf};

use anyhow::{Result, ensure};
use swb_files::{Target, read_text};
use swb_shard::server::runuo::scripts::{HEADING, NATIVE_FOLDER, PREBUILT_SCRIPTS, RECEIPT, Scripts, checksum};

use super::{
    files::{Installation, Installer, SOURCES, remove_file},
    library::{self, Library},
    receipt::Receipt,
};
use crate::{console::note, signals};

pub struct Script {
    pub root: PathBuf,
    pub scripts: Scripts,
}

impl Installer for Script {
    fn install(&self, library: Option<PathBuf>) -> Result<Option<String>> {
        self.installed_text()?;
        let (text, libraries) = (self.fitted_text()?, both_widths(library::find(library)?)?);
        let (mut receipt, mut files) = (Receipt::new(libraries[0].name, &[])?, Vec::new());
        for Library { name, bits, bytes, .. } in libraries {
            let (name, sum) = (format!("{NATIVE_FOLDER}/{bits}/{name}"), checksum(&bytes).into_bytes());
            files.extend([(format!("{name}.sum"), sum), (name, bytes)]);
        }
        for (name, bytes) in &files {
            receipt.add_file(name, bytes);
        }
        files.push((RECEIPT.into(), serde_json::to_vec_pretty(&receipt)?));
        files.push((self.scripts.plugin_file(), text.into_bytes()));
        signals::uninterrupted(|| self.write_all(&files).inspect_err(|_| self.remove_empty_folders()))?;
        Ok(self.scripts.are_prebuilt().then(rebuild))
    }

    fn installation(&self) -> Result<Installation> {
        let Some(installed) = self.installed_text()? else { return Ok(Installation::Absent) };
        let Ok(receipt) = swb_shard::json::read::<Receipt>(&self.root.join(RECEIPT)) else {
            return Ok(Installation::Unfit(format!("{RECEIPT} is missing or damaged")));
        };
        Ok(match (self.fitted_text(), receipt.misfit(&self.root)?) {
            (Err(error), _) => Installation::Awaits(format!("{error}; run 'swb plugin remove'")),
            (_, Some(reason)) => Installation::Unfit(reason),
            // A repository may have changed its line endings.
            (Ok(fitted), None) if !fitted.trim_end().lines().eq(installed.trim_end().lines()) => Installation::Unfit(
                format!("{} has changed, or no longer fits the scripts", self.scripts.plugin_file()),
            ),
            _ if self.scripts.are_prebuilt() && !self.scripts.were_built_with_plugin() => {
                Installation::Awaits(rebuild())
            }
            _ => Installation::Fit,
        })
    }

    fn remove(&self) -> Result<bool> {
        self.installed_text()?;
        let mut was_installed = remove_file(&self.root.join(self.scripts.plugin_file()))?;
        if self.scripts.were_built_with_plugin() {
            note(format_args!("note: {}", rebuild()));
        }
        for (bits, name) in [32, 64].into_iter().flat_map(|bits| library::NAMES.map(|name| (bits, name))) {
            for ending in ["", ".sum"] {
                was_installed |= remove_file(&self.root.join(format!("{NATIVE_FOLDER}/{bits}/{name}{ending}")))?;
            }
        }
        was_installed |= remove_file(&self.root.join(RECEIPT))?;
        self.remove_empty_folders();
        Ok(was_installed)
    }
}

impl Script {
    fn fitted_text(&self) -> Result<String> {
        let is_own =
            |name: &str| name.starts_with("Common/") || name.starts_with("Swb.RunUO/") && !name.ends_with("proj");
        Ok(self.scripts.plugin(SOURCES.iter().filter(|(name, _)| is_own(name)).map(|&(_, text)| text))?)
    }

    /// Fails if the plug-in's place has a file of the owner's.
    fn installed_text(&self) -> Result<Option<String>> {
        let path = self.root.join(self.scripts.plugin_file());
        let text = path.exists().then(|| read_text(&path)).transpose()?;
        // A copy that was cut short is still ours.
        let is_own = |text: &String| text.starts_with(HEADING) || HEADING.starts_with(text.trim_end());
        ensure!(text.as_ref().is_none_or(is_own), "{}: was not written by swb; rename it", path.display());
        Ok(text)
    }

    /// No file is replaced until all have been written.
    fn write_all(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let mut drafts = Vec::new();
        for (name, bytes) in files {
            drafts
                .push_mut(Target::new(&self.root.join(name)).begin(|| ())?)
                .write(|mut file| file.write_all(bytes))?;
        }
        Ok(drafts.into_iter().try_for_each(swb_files::Draft::commit)?)
    }

    fn remove_empty_folders(&self) {
        let native = self.root.join(NATIVE_FOLDER);
        for folder in [native.join("32"), native.join("64"), native] {
            _ = fs::remove_dir(folder);
        }
    }
}

fn rebuild() -> String {
    format!("this server does not compile its scripts at boot, so build {PREBUILT_SCRIPTS} again")
}

/// A release for Windows has the 32-bit library in a folder `32` beside the other.
fn both_widths(first: Library) -> Result<Vec<Library>> {
    let path = first.path.with_file_name("32").join(first.name);
    let narrow = (first.bits == 64 && path.exists()).then(|| library::read(path.clone())).transpose()?;
    ensure!(
        narrow.as_ref().is_none_or(|it| it.bits == 32),
        "{}: is not of 32 bits; take it from a release",
        path.display()
    );
    if narrow.is_none() && first.name == library::NAMES[0] {
        note(format_args!(
            "note: there is only a library of {0} bits, so the server must run as a {0}-bit program",
            first.bits
        ));
    }
    Ok([first].into_iter().chain(narrow).collect())
}
