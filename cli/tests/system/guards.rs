//! What the viewer's server refuses.

use std::{fs, io::Write, net::TcpStream};

use crate::{
    running::{Viewer, sample_shard},
    support::{Runnable, USER_FOLDER, project, swb},
};

#[test]
fn only_its_own_host_and_its_own_page_are_answered() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    let (host, port) = (&viewer.host, viewer.host.split_once(':').unwrap().1);
    let from_a_link = format!("Host: {host}\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document");
    for (path, headers, code) in [
        ("/api/shard", format!("Host: {host}\r\nOrigin: http://{host}\r\nSec-Fetch-Site: same-origin"), 200),
        ("/api/shard", format!("host: LocalHost:{port}"), 200),
        ("/", from_a_link.clone(), 200),
        ("/api/shard", from_a_link, 403),
        ("/", format!("Host: shard.example:{port}"), 403),
        ("/", format!("Host: 127.0.0.1.example:{port}"), 403),
        ("/", "Host: 127.0.0.1:1".into(), 200),
        ("/api/shard", format!("Host: {host}\r\nOrigin: http://127.0.0.1:1"), 403),
        ("/", "Accept: */*".into(), 403),
        ("/", format!("Host: {host}\r\nHost: shard.example"), 403),
        ("/api/shard", format!("Host: {host}\r\nOrigin: http://shard.example"), 403),
        ("/api/shard", format!("Host: {host}\r\nOrigin: null"), 403),
        ("/api/shard", format!("Host: {host}\r\nSec-Fetch-Site: same-site"), 403),
    ] {
        let reply =
            viewer.send(&format!("GET {}{path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n", viewer.home));
        assert_eq!(reply.code, code, "{path} {headers}");
        assert!(reply.head.contains("default-src 'self'"));
    }
}

#[test]
fn it_serves_every_file_of_its_page_and_no_other() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    for file in project().join("crates/view/src/page").read_dir().unwrap().map(Result::unwrap) {
        let reply = viewer.get(&format!("/{}", file.file_name().display()));
        assert_eq!(reply.body == fs::read(file.path()).unwrap(), file.file_name() != "types.js", "{file:?}");
    }
    for path in ["/Data/regions.json", "/../Data/regions.json", "/%2e%2e/main.js", "//main.js", "/page/main.js"] {
        assert_eq!(viewer.get(path).code, 404, "{path}");
    }
}

#[test]
fn bad_requests_are_refused_and_hold_up_no_others() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    let mut stalled: Vec<_> = (0..20).map(|_| TcpStream::connect(&viewer.host).unwrap()).collect();
    for stream in &mut stalled {
        stream.write_all(b"GET / HT").unwrap();
    }
    let host = format!("HTTP/1.1\r\nHost: {}", viewer.host);
    for (request, code) in [
        (format!("POST /api/shard {host}\r\n\r\n"), 405),
        (format!("GET / {host}\r\nContent-Length: 99999999999\r\n\r\n"), 413),
        (format!("GET /{} {host}\r\n\r\n", "a".repeat(40_000)), 431),
        (format!("GET / {host}\r\n{}\r\n", "A: b\r\n".repeat(200)), 431),
        ("\u{1}\u{2}\u{3}\r\n\r\n".into(), 400),
    ] {
        assert_eq!(viewer.send(&request).code, code, "{request:.60}");
    }
    for (path, code) in [
        ("tile?map=0&layer=terrain&level=8&x=255&y=255", 200),
        ("tile?map=0&layer=things&level=8&x=0&y=0&floor=32767", 200),
        ("cells?map=0&x=65535&y=65535&floor=-32768", 200),
        ("route?map=0&from=0,0,-32768&to=255,223,32767", 200),
        ("tile?map=0&layer=terrain&level=9&x=0&y=0", 400),
        ("tile?map=0&layer=terrain&level=0&x=-1&y=0", 400),
        ("tile?map=0&layer=roofs&level=0&x=0&y=0", 400),
        ("inspect?map=0&at=256,0", 400),
        ("inspect?map=0&at=1,1&mover=dragon", 400),
        ("route?map=0&from=1,1", 400),
        ("map?map=%FF", 400),
        ("map?map=1", 404),
    ] {
        assert_eq!(viewer.get(&format!("/api/{path}")).code, code, "{path}");
    }
}

#[test]
fn a_port_in_use_or_a_missing_world_ends_it_with_a_message() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    let port = viewer.host.split_once(':').unwrap().1;
    swb(&shard, &format!("view --no-open --port {port}")).run().exits(2).says("--port");
    swb(&shard, "view --no-open --port 0 --scene none.json").run().exits(2).says("none.json").omits("http");
    swb(tempfile::tempdir().unwrap().path(), "view --no-open --port 0").run().exits(2).says("--sample");
}

fn viewer_of_user(user: &std::path::Path) -> Viewer {
    let mut command = swb(user.parent().unwrap(), "view --port 0 --no-open");
    command.env(USER_FOLDER, user);
    Viewer::of(command)
}

#[test]
fn only_the_users_own_key_is_answered_and_it_outlives_a_restart() {
    let shard = sample_shard();
    let [own, others] = ["ann", "bob"].map(|user| viewer_of_user(&shard.path().join(user)));
    assert_eq!(own.get("/api/shard").code, 200);
    for start in ["", &others.home, &own.home[..32], &format!("{}0", own.home), &format!("/x{}", own.home)] {
        for path in ["/", "/main.js", "/api/shard", "/api/map?map=0"] {
            let reply =
                own.send(&format!("GET {start}{path} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", own.host));
            assert_eq!(reply.code, 403, "{start}{path}");
            assert!(!(reply.head + &String::from_utf8_lossy(&reply.body)).contains(&own.home[1..]));
        }
    }
    assert_eq!(viewer_of_user(&shard.path().join("ann")).home, own.home);
}

#[test]
fn a_key_that_is_spoilt_or_cannot_be_kept_gives_way_to_a_new_one() {
    let shard = sample_shard();
    let (user, file) = (shard.path().join("ann"), shard.path().join("ann/swb/view-key"));
    let first = viewer_of_user(&user).home.clone();
    fs::write(&file, "").unwrap();
    let second = viewer_of_user(&user).home.clone();
    assert_eq!((second == first, &second[1..]), (false, &*fs::read_to_string(&file).unwrap()));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(&file, PermissionsExt::from_mode(0o644)).unwrap();
        assert_ne!(viewer_of_user(&user).home, second);
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    fs::write(shard.path().join("file"), "").unwrap();
    let homeless = viewer_of_user(&shard.path().join("file"));
    homeless.running.until("bookmarks will last only for this run");
    assert_eq!(homeless.get("/api/shard").code, 200);
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_not_given_the_key_on_its_command_line() {
    use std::os::unix::fs::PermissionsExt;
    let shard = sample_shard();
    let (opener, told) = (shard.path().join("xdg-open"), shard.path().join("told"));
    assert!(std::process::Command::new("mkfifo").arg(&told).status().unwrap().success());
    fs::write(&opener, "#!/bin/sh\nprintf %s \"$*\" >told\n").unwrap();
    fs::set_permissions(&opener, PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = swb(&shard, "view --port 0");
    command.env(USER_FOLDER, shard.path()).env("PATH", shard.path());
    let (viewer, page) = (Viewer::of(command), shard.path().join("swb/view.html"));
    assert_eq!(fs::read_to_string(told).unwrap(), page.to_str().unwrap());
    assert!(fs::read_to_string(&page).unwrap().contains(&format!("url=http://{}{}/", viewer.host, viewer.home)));
    assert_eq!(page.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
