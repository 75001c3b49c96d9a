//! Checks the source's imports against the table on the crate's first page.

use std::{fs, path::Path};

#[test]
fn a_file_uses_only_those_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |file: &str| fs::read_to_string(source.join(file).with_extension("rs")).unwrap();
    let words = |text: &str| text.split(|it: char| !it.is_alphanumeric() && it != '_').map(String::from).collect();
    let after = |text: &str, prefix: &str| -> Vec<Vec<String>> {
        text.split(prefix).skip(1).map(|rest| words(rest.split(';').next().unwrap())).collect()
    };
    let lib = read("lib");
    let rows = lib.lines().filter_map(|line| line.strip_prefix("//! | `")?.split('|').next());
    let files: Vec<String> = rows.flat_map(words).filter(|word| !word.is_empty()).collect();
    assert_eq!(files.len() + 1, fs::read_dir(&source).unwrap().count(), "the table must list every file");

    for (place, file) in files.iter().enumerate() {
        let imports = after(&read(file), "\nuse crate::").concat();
        for later in &files[place + 1..] {
            // A public name is imported from the crate's root, which does not show its file.
            let public = after(&lib, &format!("pub use {later}::")).concat();
            let used = imports.iter().find(|&name| !name.is_empty() && (name == later || public.contains(name)));
            assert_eq!(used, None, "{file}.rs uses {later}.rs");
        }
    }
}
