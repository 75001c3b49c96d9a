//! Installs the plug-in in a ModernUO folder, checks it, and removes it.
//!
//! An installation is some files in `Assemblies`, a loader in `Data`, and the loader's entry in `Data/assemblies.json`.
//! The server does not boot if an entry has no file. So the entry is added last and removed first, and the loader lies
//! beside the list: a shard's repository tracks `Data` and ignores `Assemblies`.

use std::path::PathBuf;

use anyhow::Result;
use swb_files::Target;
use swb_shard::server::layout::{self, ASSEMBLIES, ASSEMBLY_LIST, Loader, PLUGIN_ASSEMBLIES, PLUGIN_RECEIPT};

use super::{
    build,
    files::{Installation, Installer, remove_file},
    library::{self, Library},
    list::AssemblyList,
    receipt::{self, Receipt},
};
use crate::{output::replace, signals};

/// The folder that a ModernUO server runs in.
pub struct Assemblies(pub PathBuf);

impl Installer for Assemblies {
    fn install(&self, library: Option<PathBuf>) -> Result<Option<String>> {
        let [loader, other] = self.loaders();
        let edit_list = || anyhow::Ok(self.list()?.with(loader.entry)?.without(other.entry));
        // A fault in the list is reported before the long part. The owner may edit it meanwhile, so it is read again.
        edit_list()?;
        let references = layout::references(&self.0)?;
        let Library { name: library_name, bytes: library, .. } = library::find(library)?;
        let mut receipt = Receipt::new(library_name, &references)?;
        let names = [&PLUGIN_ASSEMBLIES[..], &[loader.file]].concat();
        let assemblies = build::compile(&self.0, &references, &names)?;
        let list = edit_list()?;
        let library_path = format!("{ASSEMBLIES}/{library_name}");
        signals::uninterrupted(|| {
            for (name, bytes) in [(library_path.as_str(), library)].into_iter().chain(names.into_iter().zip(assemblies))
            {
                replace(&self.0.join(name), &bytes)?;
                receipt.add_file(name, &bytes);
            }
            replace(&self.0.join(PLUGIN_RECEIPT), &serde_json::to_vec_pretty(&receipt)?)?;
            list.save()?;
            remove_file(&self.0.join(other.file))?;
            let advice = format!("if the shard is in git, commit {} together with {ASSEMBLY_LIST}", loader.file);
            Ok((loader.file == Loader::IN_DATA.file).then_some(advice))
        })
    }

    fn installation(&self) -> Result<Installation> {
        let (list, has) = (self.list()?, |name: &str| self.0.join(name).is_file());
        let [loader, other] = self.loaders();
        let is_lost = |it: &&Loader| list.has(it.entry) && !has(&format!("{ASSEMBLIES}/{}", it.entry));
        let missing = [&loader, &other].into_iter().find(is_lost).filter(|_| self.0.join(ASSEMBLIES).is_dir());
        Ok(if let Some(Loader { file, .. }) = missing {
            Installation::Unfit(format!("{file} is not found, so the server cannot boot"))
        } else if list.has(other.entry) {
            Installation::Unfit(receipt::OTHER_PROGRAM.into())
        } else if !list.has(loader.entry) || !PLUGIN_ASSEMBLIES.into_iter().any(has) {
            Installation::Absent
        } else if let Ok(receipt) = swb_shard::json::read::<Receipt>(&self.0.join(PLUGIN_RECEIPT)) {
            receipt.misfit(&self.0)?.map_or(Installation::Fit, Installation::Unfit)
        } else {
            Installation::Unfit(format!("{PLUGIN_RECEIPT} is missing or damaged"))
        })
    }

    fn remove(&self) -> Result<bool> {
        let list = self.list()?;
        let mut was_installed = list.has(Loader::IN_DATA.entry) || list.has(Loader::IN_ASSEMBLIES.entry);
        signals::uninterrupted(|| list.without(Loader::IN_DATA.entry).without(Loader::IN_ASSEMBLIES.entry).save())?;
        Target::new(&self.0.join(ASSEMBLY_LIST)).remove_leftovers();
        signals::remove_abandoned(build::FOLDER_PREFIX);
        for name in
            PLUGIN_ASSEMBLIES.into_iter().chain([Loader::IN_DATA.file, Loader::IN_ASSEMBLIES.file, PLUGIN_RECEIPT])
        {
            was_installed |= remove_file(&self.0.join(name))?;
        }
        for name in library::NAMES {
            was_installed |= remove_file(&self.0.join(ASSEMBLIES).join(name))?;
        }
        Ok(was_installed)
    }
}

impl Assemblies {
    /// Where the loader belongs, and where it must not be. On Unix, `..` from a link leads to the folder above its target.
    fn loaders(&self) -> [Loader; 2] {
        if cfg!(unix) && self.0.join(ASSEMBLIES).is_symlink() {
            [Loader::IN_ASSEMBLIES, Loader::IN_DATA]
        } else {
            [Loader::IN_DATA, Loader::IN_ASSEMBLIES]
        }
    }

    fn list(&self) -> Result<AssemblyList> {
        AssemblyList::read(&self.0.join(ASSEMBLY_LIST))
    }
}
