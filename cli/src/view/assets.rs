//! The page's files, which are built into the program. No request is ever turned into a path on disk.

use super::http::Reply;

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files!(
    "index.html" "icon.svg" "style.css"
    "address.js" "api.js" "camera.js" "cells.js" "changes.js" "coordinates.js" "dom.js" "findings.js" "gestures.js"
    "inspector.js" "legend.js" "live.js" "main.js" "marks.js" "messages.js" "navigation.js" "painter.js"
    "panel.js" "pieces.js" "pointer.js" "route.js" "search.js" "state.js" "symbols.js" "tiles.js" "toolbar.js"
);

pub fn find(path: &str) -> Option<Reply> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Reply::new(media_type, text.as_bytes()))
}
