//! As much of HTTP/1.1 as the page needs: `GET` and `HEAD` requests with no body, and a thread for each connection.
//!
//! `httparse` reads the requests. The connections are handled here so that every one of them has limits.

use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    str::FromStr,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

const MAX_CONNECTIONS: usize = 256;
/// A browser also sends the cookies of every other program on this host.
const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_HEADERS: usize = 100;
/// The longest wait for a whole request, or for a reply to be taken.
const PATIENCE: Duration = Duration::from_secs(10);

/// The page may load only from this server, and no other page may frame it or embed its pictures.
const COMMON_HEADERS: &str = "\
    Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: no-referrer\r\n\
    Cache-Control: no-store\r\n\
    Allow: GET, HEAD\r\n";

pub struct HttpRequest<'a> {
    pub path: &'a str,
    /// What follows the `?`.
    pub query: &'a str,
    headers: &'a [httparse::Header<'a>],
}

impl HttpRequest<'_> {
    /// Every value of a header.
    pub fn header(&self, name: &str) -> impl Iterator<Item = &[u8]> {
        self.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name)).map(|header| header.value)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Code {
    Ok = 200,
    /// The work has begun, and the page should ask again. The text, if any, says how far it has come.
    Accepted = 202,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    MethodNotAllowed = 405,
    /// The request is sound, and the shard's files do not allow an answer.
    Conflict = 409,
    ContentTooLarge = 413,
    HeadTooLarge = 431,
    Unavailable = 503,
}

pub struct Reply {
    code: Code,
    media_type: &'static str,
    body: Cow<'static, [u8]>,
    sends_body: bool,
}

/// Why a request gets no answer, or none yet.
#[derive(Debug, Clone)]
pub struct HttpError(pub Code, pub String);

impl Reply {
    pub fn new(media_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { code: Code::Ok, media_type, body: body.into(), sends_body: true }
    }

    /// The head alone, which still tells the body's length.
    fn without_body(self) -> Self {
        Self { sends_body: false, ..self }
    }

    fn send(&self, mut stream: &TcpStream, is_last: bool) -> io::Result<()> {
        let Self { code, media_type, body, sends_body } = self;
        let connection = if is_last { "close" } else { "keep-alive" };
        let head = format!(
            "HTTP/1.1 {} {code:?}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n\
             Connection: {connection}\r\n{COMMON_HEADERS}\r\n",
            *code as u16,
            body.len()
        );
        stream.write_all(&[head.as_bytes(), if *sends_body { body } else { &[] }].concat())
    }
}

impl From<HttpError> for Reply {
    fn from(HttpError(code, text): HttpError) -> Self {
        Self { code, ..Self::new("text/plain; charset=utf-8", text.into_bytes()) }
    }
}

/// Never returns.
pub fn serve(listener: &TcpListener, answer: &(impl Fn(&HttpRequest<'_>) -> Reply + Sync)) {
    struct Counted<'a>(&'a AtomicUsize);
    impl Drop for Counted<'_> {
        fn drop(&mut self) {
            self.0.fetch_sub(1, Ordering::Relaxed);
        }
    }
    let open = AtomicUsize::new(0);
    thread::scope(|scope| {
        for stream in listener.incoming() {
            let Ok(stream) = stream else {
                // The usual cause is a lack of file handles, which passes.
                thread::sleep(Duration::from_millis(100));
                continue;
            };
            let (others, counted) = (open.fetch_add(1, Ordering::Relaxed), Counted(&open));
            if others >= MAX_CONNECTIONS {
                _ = Reply::from(HttpError(Code::Unavailable, "too many connections".into())).send(&stream, true);
                continue;
            }
            // A connection that fails concerns only its client, which sees it close.
            _ = thread::Builder::new().spawn_scoped(scope, move || {
                _ = converse(&stream, answer);
                drop(counted);
            });
        }
    });
}

fn converse(mut stream: &TcpStream, answer: &impl Fn(&HttpRequest<'_>) -> Reply) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let (mut buffer, mut filled, mut deadline) = (vec![0; MAX_HEAD_BYTES], 0, Instant::now() + PATIENCE);
    loop {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        let length = match head.parse(&buffer[..filled]) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(httparse::Status::Partial) if filled < MAX_HEAD_BYTES => {
                // A time of zero is an error, which ends the connection.
                stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
                match stream.read(&mut buffer[filled..])? {
                    0 => return Ok(()),
                    more => filled += more,
                }
                continue;
            }
            Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
                return refuse(stream, Code::HeadTooLarge, "the request is too long");
            }
            Err(_) => return refuse(stream, Code::BadRequest, "this is not an HTTP request"),
        };
        let target = head.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let request = HttpRequest { path, query, headers: head.headers };
        if !matches!(head.method, Some("GET" | "HEAD")) {
            return refuse(stream, Code::MethodNotAllowed, "only GET and HEAD are served");
        }
        if request.header("content-length").chain(request.header("transfer-encoding")).any(|value| value != b"0") {
            return refuse(stream, Code::ContentTooLarge, "a request may have no body");
        }
        let is_last =
            head.version != Some(1) || request.header("connection").any(|value| value.eq_ignore_ascii_case(b"close"));
        let reply = answer(&request);
        if head.method == Some("HEAD") { reply.without_body() } else { reply }.send(stream, is_last)?;
        if is_last {
            return Ok(());
        }
        buffer.copy_within(length..filled, 0);
        (filled, deadline) = (filled - length, Instant::now() + PATIENCE);
    }
}

/// Ends a connection whose request was not read to its end.
fn refuse(mut stream: &TcpStream, code: Code, why: &str) -> io::Result<()> {
    const LINGER: Duration = Duration::from_secs(1);
    Reply::from(HttpError(code, why.into())).send(stream, true)?;
    stream.shutdown(Shutdown::Write)?;
    // Closing with bytes unread resets the connection, and the client may then lose the reply.
    stream.set_read_timeout(Some(LINGER))?;
    let started = Instant::now();
    while started.elapsed() < LINGER && stream.read(&mut [0; 4096])? > 0 {}
    Ok(())
}

pub struct Params<'a>(Vec<(Cow<'a, str>, Cow<'a, str>)>);

impl<'a> Params<'a> {
    pub fn parse(query: &'a str) -> Self {
        Self(form_urlencoded::parse(query.as_bytes()).collect())
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, HttpError> {
        let text = self.0.iter().find(|(key, _)| key == name).map(|(_, text)| text);
        text.map(|text| text.parse().map_err(|error| HttpError(Code::BadRequest, format!("{name}: {error}"))))
            .transpose()
    }

    pub fn required<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, HttpError> {
        self.optional(name)?.ok_or_else(|| HttpError(Code::BadRequest, format!("{name} is missing")))
    }
}
