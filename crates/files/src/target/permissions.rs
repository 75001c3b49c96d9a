//! Lets the same users read a new file as could read the old one.
//!
//! The server ignores a bake that it may not read, and says nothing.

use std::{fs::File, io, path::Path};

/// Gives `new` the owner, group and mode of the file at `old`, if there is one.
#[cfg(unix)]
pub fn copy(old: &Path, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    const GROUP_MAY_READ: u32 = 0o040;
    const ALL_MAY_READ: u32 = 0o444;

    let Ok(was) = old.metadata() else { return Ok(()) };
    let now = new.metadata()?;
    let group = if now.gid() == was.gid() { Ok(()) } else { fchown(new, None, Some(was.gid())) };
    let owner = if now.uid() == was.uid() { Ok(()) } else { fchown(new, Some(was.uid()), None) };
    // Only root may give a file away. Failing to is harmless where it takes nobody's right to read.
    if was.mode() & ALL_MAY_READ != ALL_MAY_READ {
        owner?;
        if was.mode() & GROUP_MAY_READ != 0 {
            group?;
        }
    }
    #[cfg(target_os = "linux")]
    copy_access_list(old, new)?;
    // Some file systems have one mode for every file, and refuse to set it.
    if new.metadata()?.mode() == was.mode() { Ok(()) } else { new.set_permissions(was.permissions()) }
}

/// Copies the further users and groups that `setfacl` has let in.
#[cfg(target_os = "linux")]
fn copy_access_list(old: &Path, new: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fsetxattr, getxattr};
    const NAME: &str = "system.posix_acl_access";
    const LONGEST_ATTRIBUTE: usize = 65_536;

    let mut list = vec![0; LONGEST_ATTRIBUTE];
    let Ok(length) = getxattr(old, NAME, &mut list[..]) else { return Ok(()) };
    Ok(fsetxattr(new, NAME, &list[..length], XattrFlags::empty())?)
}

/// On Windows a new file takes its rights from its folder.
#[cfg(not(unix))]
#[allow(clippy::unnecessary_wraps, reason = "the same signature as on Unix")]
pub fn copy(_old: &Path, _new: &File) -> io::Result<()> {
    Ok(())
}
