//! The committed header and C# declarations are those that the source gives.
//!
//! `SWB_REGENERATE=1 cargo test -p swb-ffi --test generated` writes them again.

mod plugin_binding;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// In the order of the header, which is the order in which a new reader needs them.
const FILES: [&str; 12] =
    ["lib", "call", "values", "shard", "server", "tiles", "world", "scene", "sector", "query", "search", "graph"];

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn assert_committed(path: &str, generated: &str) {
    let generated = generated.replace("\r\n", "\n");
    if env::var_os("SWB_REGENERATE").is_some() {
        fs::write(in_crate(path), &generated).unwrap();
    }
    let is_current = fs::read_to_string(in_crate(path)).unwrap() == generated;
    assert!(is_current, "{path} is out of date; run this test with SWB_REGENERATE=1");
}

/// The files as one module, since both generators list items in the order in which they meet them.
fn joined_source(folder: &Path) -> PathBuf {
    let files = FILES.map(|name| fs::read_to_string(in_crate(&format!("src/{name}.rs"))).unwrap());
    let is_module = |line: &str| line.trim_start_matches("pub ").starts_with("mod ") && line.ends_with(';');
    let lines = files.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with("//!") && !is_module(line));
    assert_eq!(fs::read_dir(in_crate("src")).unwrap().count(), FILES.len(), "a source file is missing from the list");
    fs::write(folder.join("lib.rs"), lines.collect::<Vec<_>>().join("\n")).unwrap();
    folder.join("lib.rs")
}

#[test]
fn the_header_is_up_to_date() {
    let (folder, mut header) = (tempfile::tempdir().unwrap(), Vec::new());
    let config = cbindgen::Config::from_file(in_crate("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(joined_source(folder.path()));
    builder.generate().unwrap().write(&mut header);
    assert_committed("include/swb.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_bindings_declarations_are_up_to_date() {
    let folder = tempfile::tempdir().unwrap();
    let generated = folder.path().join("Native.g.cs");
    csbindgen::Builder::default()
        .input_extern_file(joined_source(folder.path()))
        .csharp_dll_name("swb_ffi")
        .csharp_namespace("Swb.Interop")
        .always_included_types(["SwbSector"])
        .csharp_class_name("Native")
        .csharp_generate_const_filter(|name| name.starts_with("SWB_"))
        .generate_csharp_file(&generated)
        .unwrap();
    let declarations = fs::read_to_string(generated).unwrap();
    assert_committed("../../dotnet/Swb/Interop/Native.g.cs", &declarations);

    let folders = ["Common", "Swb.RunUO"].map(|name| in_crate("../../dotnet").join(name).read_dir().unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let written = paths.filter(|path| path.is_file() && !path.ends_with("Native.g.cs"));
    let source: String = written.map(|path| fs::read_to_string(path).unwrap()).collect();
    assert_committed("../../dotnet/Common/Native.g.cs", &plugin_binding::translate(&declarations, &source));
}
