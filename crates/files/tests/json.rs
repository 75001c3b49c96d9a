//! Walking a JSON file a node at a time.

use swb_files::{FileError, JsonFile};

fn read(text: &str) -> Result<JsonFile, FileError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    JsonFile::read(file.path())
}

#[test]
fn the_last_of_a_key_stands_and_only_in_its_own_letter_case() {
    let json = read(r#"{"a": 1, "B": 2, "c": {"a": "]}\""}, "\u0061": 3, "B": 4}"#).unwrap();
    let mut notices = Vec::new();
    let [a, b] = json.root().object("an object", ["a", "b"], &mut notices).unwrap();
    assert_eq!((a.number().unwrap(), b.is_absent(), notices.len()), (3, true, 1));
}

#[test]
fn an_error_in_a_value_names_the_members_from_its_entry_on() {
    let json = read("// é\n[{},\n  {\"at\": [1,\n true]}]").unwrap();
    let entry = json.root().entries().unwrap()[1];
    let value = entry.members().next().unwrap().1.list().unwrap().nth(1).unwrap();
    assert_eq!(
        (entry.line(), &*value.number().unwrap_err().problem.to_string()),
        (3, "at[1]: invalid type: boolean `true`, expected a whole number at line 4 column 5; correct the file")
    );
}

#[test]
fn an_error_of_grammar_names_its_member() {
    for (text, start) in [
        (r#"{"a": [1, "\q"]}"#, "a[1]: not valid JSON: invalid escape"),
        (r#"[{"a": , "b": 1}]"#, "[0].a: not valid JSON: expected value"),
        (r#"[{"a": 1 "b": 1}]"#, "[0]: not valid JSON: expected `,`"),
        ("[1] é", "not valid JSON: trailing characters"),
    ] {
        let problem = read(text).err().unwrap().problem.to_string();
        assert!(problem.starts_with(start), "{text}: {problem}");
    }
}
