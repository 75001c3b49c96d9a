//! Keeps out the machine's other users, who lack the key, and the other sites that are open in the user's browser.
//!
//! Such a site can send requests to 127.0.0.1, and by pointing its own name there it could read the answers too. The
//! `Host` header gives away the second, and `Origin` or `Sec-Fetch-Site` the first.

use std::{
    env, fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::http::{Code, HttpError, HttpRequest};

/// Gives the request's path without the key.
pub fn check<'a>(request: &HttpRequest<'a>, key: &Key) -> Result<&'a str, HttpError> {
    let refuse =
        |why: &str| Err(HttpError(Code::Forbidden, format!("{why}; open the whole address that swb view printed")));
    // The port may be any, since one that is forwarded can have another number.
    let is_own = |host: &[u8]| {
        let host = String::from_utf8_lossy(host).to_ascii_lowercase();
        let name =
            host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(&*host, |(name, _)| name);
        ["127.0.0.1", "localhost", "[::1]"].contains(&name)
    };
    let host = match request.header("host").collect::<Vec<_>>()[..] {
        [host] if is_own(host) => host,
        _ => return refuse("this server answers to no other host name"),
    };
    let Some(path) = key.strip_from(request.path) else { return refuse("this address lacks the viewer's key") };
    let has_other_origin = request.header("origin").any(|origin| origin.strip_prefix(b"http://") != Some(host));
    let is_from_elsewhere = request.header("sec-fetch-site").any(|site| site != b"same-origin" && site != b"none");
    // A link to the page may be followed from anywhere, since the site that has the link sees nothing of the result.
    let follows_link = path == "/" && request.header("sec-fetch-dest").any(|place| place == b"document");
    if has_other_origin || (is_from_elsewhere && !follows_link) {
        return refuse("this server answers only its own page");
    }
    Ok(path)
}

const DIGITS: usize = 32;

/// The first part of every address's path. A cookie would not do, since a browser sends that to every port of the host.
/// It is kept in a file that only this user can read, so that bookmarks outlive a restart.
pub struct Key(String);

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("the system gives no random numbers for a key: {0}")]
    NoRandomNumbers(getrandom::Error),
    #[error("there is no home folder to keep the viewer's key in")]
    NoHome,
    #[error("{}: cannot keep the viewer's key here: {cause}", path.display())]
    NotKept { path: PathBuf, cause: io::Error },
}

impl Key {
    pub fn new() -> Result<Self, KeyError> {
        let mut bytes = [0; DIGITS / 2];
        getrandom::fill(&mut bytes).map_err(KeyError::NoRandomNumbers)?;
        Ok(Self(format!("{:0DIGITS$x}", u128::from_le_bytes(bytes))))
    }

    /// This user's key, which is made at its first use.
    pub fn of_user() -> Result<Self, KeyError> {
        let path = user_folder().ok_or(KeyError::NoHome)?.join("view-key");
        if let Some(key) = Self::read(&path) {
            return Ok(key);
        }
        let new = Self::new()?;
        let keep = || {
            let Err(taken) = private_draft(&path, &new.0)?.persist_noclobber(&path) else { return Ok(None) };
            // Either another viewer has just made one, or the file is of no use.
            Self::read(&path).map_or_else(|| Ok(taken.file.persist(&path).map(|_| None)?), |key| Ok(Some(key)))
        };
        Ok(keep().map_err(|cause| KeyError::NotKept { path: path.clone(), cause })?.unwrap_or(new))
    }

    /// `None` if the file holds no key, or if other users may have seen or chosen it.
    fn read(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(|file| file.is_file() && file.len() < 100)?;
        let text = is_private(&metadata).then(|| fs::read_to_string(path).ok())??;
        let text = text.trim();
        (text.len() == DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())).then(|| Self(text.into()))
    }

    /// The rest of a path that begins with the key. The time that it takes does not tell how much of a guess was right.
    pub fn strip_from<'a>(&self, path: &'a str) -> Option<&'a str> {
        let (given, rest) = path.strip_prefix('/')?.split_at_checked(DIGITS)?;
        let difference = given.bytes().zip(self.0.bytes()).fold(0, |all, (a, b)| std::hint::black_box(all | (a ^ b)));
        (difference == 0 && rest.starts_with('/')).then_some(rest)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Shows an address in the user's browser. Except on Windows every user can read a command line, so there the browser
/// is given a private file that leads to the address.
pub fn open_browser(address: &str) -> io::Result<()> {
    if cfg!(windows) {
        return open::that(address);
    }
    let path = user_folder().ok_or(io::ErrorKind::NotFound)?.join("view.html");
    let page =
        format!(r#"<!doctype html><meta http-equiv="refresh" content="0;url={address}"><title>swb view</title>"#);
    private_draft(&path, &page)?.persist(&path)?;
    open::that(path)
}

/// On Windows, other users are kept out of all of `LOCALAPPDATA`.
fn user_folder() -> Option<PathBuf> {
    let chosen = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" }).map(PathBuf::from);
    let usual = || env::home_dir().map(|home| home.join(".local").join("state"));
    Some(chosen.filter(|folder| folder.is_absolute()).or_else(usual)?.join("swb"))
}

/// A file beside `path` that only this user can read.
fn private_draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    Ok(draft)
}

#[cfg(unix)]
fn is_private(file: &fs::Metadata) -> bool {
    const GROUP_AND_OTHERS: u32 = 0o077;
    std::os::unix::fs::MetadataExt::mode(file) & GROUP_AND_OTHERS == 0
}

#[cfg(not(unix))]
fn is_private(_: &fs::Metadata) -> bool {
    true
}
