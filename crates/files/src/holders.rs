//! Asks Windows which programs have a file open.

use std::{os::windows::ffi::OsStrExt, path::Path, ptr::null};

use windows_sys::Win32::System::RestartManager::{
    CCH_RM_SESSION_KEY, RM_PROCESS_INFO, RmEndSession, RmGetList, RmRegisterResources, RmStartSession,
};

const MOST_PROGRAMS: usize = 32;

/// The name and the process of each. There are none if Windows does not tell, as for a program on another machine.
#[allow(unsafe_code)]
pub(crate) fn of(path: &Path) -> Vec<String> {
    let path = std::path::absolute(path).unwrap_or(path.into());
    let name: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let (mut session, mut session_key) = (0, [0; CCH_RM_SESSION_KEY as usize + 1]);
    let mut programs = vec![RM_PROCESS_INFO::default(); MOST_PROGRAMS];
    let (mut needed, mut count, mut reasons) = (0, MOST_PROGRAMS as u32, 0);
    // SAFETY: every pointer is to a local that outlives the calls, the name ends with a zero, the key has the length
    // that Windows asks for, and `count` is the length of `programs`.
    let is_listed = unsafe {
        if RmStartSession(&raw mut session, 0, session_key.as_mut_ptr()) != 0 {
            return Vec::new();
        }
        let is_listed = RmRegisterResources(session, 1, [name.as_ptr()].as_ptr(), 0, null(), 0, null()) == 0
            && RmGetList(session, &raw mut needed, &raw mut count, programs.as_mut_ptr(), &raw mut reasons) == 0;
        RmEndSession(session);
        is_listed
    };
    programs.truncate(if is_listed { count as usize } else { 0 });
    let describe = |program: &RM_PROCESS_INFO| {
        let name = program.strAppName.split(|&unit| unit == 0).next().filter(|name| !name.is_empty())?;
        Some(format!("{} (process {})", String::from_utf16_lossy(name), program.Process.dwProcessId))
    };
    programs.iter().filter(|program| program.Process.dwProcessId != std::process::id()).filter_map(describe).collect()
}
