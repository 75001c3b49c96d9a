//! Where ServUO or RunUO has its client files, as far as that can be told without its scripts, and how it reads them.

use std::path::{Path, PathBuf};

use swb_client::{ClientOptions, Habits};
use swb_files::{FileError, FileProblem, Folders, Notice, abridged, read_text};
use walkdir::WalkDir;

use crate::{
    options::Source,
    server::{
        kind::Server,
        layout::{SERVUO_SETTINGS, existing_folder, under},
        stock,
    },
};

/// The files and the keys by which ServUO's releases name the client folder.
pub(in crate::server) const SETTINGS: [(&str, &str); 2] =
    [("Config/DataPath.cfg", "CustomPath"), (SERVUO_SETTINGS, "DataPath")];

/// How such a server reads client files, if it applies no patches.
pub(in crate::server) fn options(server: Server) -> ClientOptions {
    let habits = Habits {
        names_patches_by_id: true,
        ignores_multi_archive: server == Server::RunUo,
        measures_entry_headers: true,
        minds_letter_case: true,
    };
    let setting_names = ["PostHSFormat in MapDefinitions.cs", "MultiComponentList.PostHSFormat"];
    ClientOptions { habits, setting_names, ..stock::client_options() }
}

/// The client folder of a server that has not told it in a snapshot.
pub(in crate::server) fn find_folder(
    root: &Path,
    server: Server,
    notices: &mut Vec<Notice>,
) -> Result<(PathBuf, Source), FileError> {
    for (name, key) in SETTINGS {
        let Some((path, line, value)) = read_setting(&under(root, name), key, notices)? else { continue };
        let folder = existing_folder(root, &value).ok_or_else(|| {
            let text = format!("line {line}: there is no client folder {} here; correct {key}", abridged(&value));
            FileProblem::NoClientFolder(text).in_file(&path)
        })?;
        return Ok((folder, Source::File(path)));
    }
    let named = folder_in_script(root).map(|folder| (folder, "the CustomPath in Scripts/Misc/DataPath.cs"));
    let inside = || folder_inside(root).map(|folder| (folder, "the only one in the server's folder"));
    let installed = || installed_folder().map(|folder| (folder, "the one that Windows has registered"));
    // ServUO asks Windows when it has no setting. RunUO first takes a folder that its scripts may work out.
    let guess = if server == Server::ServUo { installed().or_else(inside) } else { inside().or_else(installed) };
    let Some((folder, reason)) = named.or(guess) else {
        let setting = if server == Server::ServUo { "set CustomPath in Config/DataPath.cfg, or " } else { "" };
        let text = format!(
            "this {server} has not told where its client files are; {setting}run 'swb plugin install' and boot the server once"
        );
        return Err(FileProblem::NoClientFolder(text).in_file(&Path::new(".").join(root)));
    };
    notices.push(Notice::remark(format_args!("is taken for the client folder, as {reason}")).about(&folder));
    Ok((folder, Source::Setting(reason)))
}

/// A value in one of ServUO's files of `key=value` lines, with that file and its line.
fn read_setting(
    path: &Path,
    key: &str,
    notices: &mut Vec<Notice>,
) -> Result<Option<(PathBuf, usize, String)>, FileError> {
    let listed = path.parent().and_then(|folder| Folders::list(&[folder.into()]).ok());
    let found = listed.and_then(|folder| folder.find(path.file_name()?.to_str()?, notices));
    let Some(path) = found else { return Ok(None) };
    let mut setting = None;
    for (line, number) in read_text(&path)?.lines().zip(1..) {
        let line = line.trim_matches(|it: char| it.is_whitespace() || it == '\u{FEFF}');
        let Some((name, value)) = line.split_once('=') else { continue };
        // The last line for a key stands, and an `@` before it asks for the default.
        if name.trim_start_matches('@').trim().eq_ignore_ascii_case(key) {
            setting = (!name.starts_with('@') && !value.is_empty()).then(|| (number, value.to_owned()));
        }
    }
    let Some((line, value)) = setting else { return Ok(None) };
    let meant = value.trim().trim_matches('"');
    if meant != value {
        let text =
            format!("line {line}: the server takes quotes, and spaces after the =, for part of the path; remove them");
        notices.push(Notice::warning(text).about(&path));
    }
    Ok(Some((path, line, meant.into())))
}

/// RunUO's owner types the folder into one line of a script. It is taken only if that line has a plain string, and no code.
fn folder_in_script(root: &Path) -> Option<PathBuf> {
    let script = read_text(&under(root, "Scripts/Misc/DataPath.cs")).ok()?;
    let declaration = |line: &&str| line.starts_with("private static ") && line.contains("string CustomPath");
    let mut lines = script.lines().map(str::trim).filter(declaration);
    let (_, value) = lines.next().filter(|_| lines.next().is_none())?.split_once('=')?;
    let (before, (text, after)) =
        value.split_once('"').and_then(|(before, rest)| Some((before, rest.split_once('"')?)))?;
    let path = match (before.trim(), after.trim().starts_with(';')) {
        ("@", true) => text.into(),
        ("", true) => text.replace(r"\\", r"\"),
        _ => return None,
    };
    existing_folder(root, &path)
}

/// Many shards keep their client files in a folder of their own, such as `Data/Files`.
fn folder_inside(root: &Path) -> Option<PathBuf> {
    let start = Path::new(".").join(root);
    let files = WalkDir::new(&start).max_depth(3).follow_links(true).into_iter().flatten();
    let mut tables = files.filter(|file| file.file_name().eq_ignore_ascii_case("tiledata.mul"));
    let only = tables.next().filter(|_| tables.next().is_none())?;
    only.path().parent().map(Into::into)
}

/// Where the client's installer has put it. Both servers prefer the oldest client.
#[cfg(windows)]
fn installed_folder() -> Option<PathBuf> {
    const CLIENTS: [&str; 5] = [
        r"Origin Worlds Online\Ultima Online\1.0",
        r"Origin Worlds Online\Ultima Online Third Dawn\1.0",
        r"Origin Worlds Online\Ultima Online\KR Legacy Beta",
        r"Electronic Arts\EA Games\Ultima Online Stygian Abyss Classic",
        r"Electronic Arts\EA Games\Ultima Online Classic",
    ];
    let keys = CLIENTS
        .into_iter()
        .flat_map(|client| [r"SOFTWARE\Wow6432Node", "SOFTWARE"].map(|top| format!(r"{top}\{client}")));
    let mut folders = keys.filter_map(|name| {
        let key = windows_registry::LOCAL_MACHINE.open(name).ok()?;
        let of_program = || Path::new(&key.get_string("ExePath").ok()?).parent().map(PathBuf::from);
        key.get_string("InstallDir").ok().map(PathBuf::from).or_else(of_program)
    });
    folders.find(|folder| folder.is_dir())
}

#[cfg(not(windows))]
fn installed_folder() -> Option<PathBuf> {
    None
}
