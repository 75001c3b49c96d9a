//! Keeps out the machine's other users, who lack the key, and the other sites that are open in the user's browser.
//!
//! Such a site can send requests to 127.0.0.1, and by pointing its own name there it could read the answers too. The
//! `Host` header gives away the second, and `Origin` or `Sec-Fetch-Site` the first.

use super::{
    Key,
    http::{Code, Refusal, Request},
};

/// Gives the request's path without the key.
pub fn check<'a>(request: &Request<'a>, port: u16, key: &Key) -> Result<&'a str, Refusal> {
    let refuse =
        |why: &str| Err(Refusal(Code::Forbidden, format!("{why}; open the whole address that swb view printed")));
    let is_own = |host: &[u8]| {
        ["127.0.0.1", "localhost"].into_iter().any(|name| {
            host.eq_ignore_ascii_case(format!("{name}:{port}").as_bytes()) || (port == 80 && host == name.as_bytes())
        })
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
