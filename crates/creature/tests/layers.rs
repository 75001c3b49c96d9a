//! Checks the source's imports against the table on the crate's first page.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

const LAYERS: [&[&str]; 6] =
    [&["values"], &["records"], &["turn"], &["motion"], &["wild", "pet", "familiar"], &["scheduler"]];

/// The code of each file in a folder, without its comments and unit tests, by the file's stem.
fn files_of(folder: &str) -> BTreeMap<String, String> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder)).unwrap();
    let read = |path: &Path| {
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().take_while(|&line| line != "#[cfg(test)]");
        let code: Vec<_> = lines.filter_map(|line| line.split("//").next()).collect();
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), code.join("\n"))
    };
    entries.map(|entry| read(&entry.unwrap().path())).collect()
}

/// The words of the `use` statements that start with a prefix.
fn imports<'a>(code: &'a str, prefix: &str) -> BTreeSet<&'a str> {
    let statements = code.split(prefix).skip(1).filter_map(|rest| rest.split(';').next());
    statements.flat_map(|paths| paths.split(|letter: char| !letter.is_alphanumeric() && letter != '_')).collect()
}

#[test]
fn a_folder_uses_only_those_above_it() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for folder in *layer {
            for (file, code) in files_of(folder) {
                let used = imports(&code, "crate::");
                let forbidden: Vec<_> = LAYERS[depth..].concat().into_iter().filter(|it| used.contains(it)).collect();
                assert!(forbidden.is_empty(), "{folder}/{file}.rs uses {forbidden:?}");
                assert!(*folder == "turn" || !code.contains("impl Turn"), "{folder}/{file}.rs adds methods to Turn");
            }
        }
    }
}

#[test]
fn no_files_of_a_folder_import_one_another_in_a_circle() {
    for folder in LAYERS.concat() {
        let files = files_of(folder);
        let mut left: BTreeSet<_> = files.keys().map(String::as_str).collect();
        // Takes away files that import none of the others, until none is left or only a circle is.
        while let Some(&file) = left.iter().find(|&&file| imports(&files[file], "super::").is_disjoint(&left)) {
            left.remove(file);
        }
        assert!(left.is_empty(), "there is a circle among {left:?} in {folder}");
    }
}
