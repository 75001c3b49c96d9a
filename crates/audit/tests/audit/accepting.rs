//! The file of accepted findings.

use std::fs;

use swb_audit::{AuditFile, Finding, Kind, Options};
use swb_rules::{MapId, Position};
use tempfile::TempDir;

use crate::{Meadow, brief};

const MAPS: &[Option<MapId>] = &[Some(MapId(0)), None];

fn failing(file: &AuditFile, meadow: &Meadow) -> Vec<String> {
    let mut findings = meadow.audit();
    file.mark_accepted(&mut findings);
    findings.retain(Finding::fails);
    brief(&findings)
}

#[test]
fn only_new_places_fail_once_the_present_ones_are_accepted() {
    let (mut meadow, folder, mut file) = (Meadow::new(), TempDir::new().unwrap(), AuditFile::default());
    meadow.teleporter([10, 10, 25], [40, 40, 0]);
    meadow.teleporter([20, 10, 25], [40, 40, 0]);
    meadow.spawner([5, 5, 1], r#""homeRange": 0"#, "Cow");
    meadow.spawner([6, 5, 1], r#""map": "Moon""#, "Cow");
    let reason = "a \"cage\"\n\\ é";
    assert_eq!((file.accept(&meadow.audit(), reason), file.accept(&meadow.audit(), "again")), (3, 0));
    let path = folder.path().join("audit.json");
    file.write(&path).unwrap();
    let file = AuditFile::read(&path).unwrap();
    assert!(file.accepted.iter().all(|entry| &*entry.reason == reason));

    meadow.teleporters.reverse();
    assert_eq!(failing(&file, &meadow), [""; 0]);
    meadow.teleporter([11, 10, 25], [40, 40, 0]);
    assert_eq!(failing(&file, &meadow), ["dead-teleporter (10, 10, 25) (11, 10, 25)"]);
}

#[test]
fn a_place_is_stale_only_if_the_audit_looked_there() {
    let (mut meadow, mut file) = (Meadow::new(), AuditFile::default());
    (10..12).for_each(|x| meadow.teleporter([x, 10, 25], [40, 40, 0]));
    file.accept(&meadow.audit(), "");
    meadow.teleporters.pop();
    let (mut of_pits, mut elsewhere) = (Options::default(), Options::default());
    (of_pits.kinds, elsewhere.area) = (vec![Kind::Pit], Some(crate::rectangle(50, 50, 5, 5)));
    for (maps, options) in [(MAPS, &of_pits), (MAPS, &elsewhere), (&[Some(MapId(1))], &Options::default())] {
        assert_eq!(file.remove_stale(&[], maps, options), []);
    }
    let stale = file.remove_stale(&meadow.audit(), MAPS, &Options::default());
    assert_eq!(stale[0].places, [Position::new(11, 10, 25)]);
    assert_eq!(file.accepted[0].places, [Position::new(10, 10, 25)]);
}

#[test]
fn a_faulty_entry_is_refused_with_its_line() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("audit.json");
    for (entry, said) in [
        (r#"{"kind": "hole", "map": 0, "places": []}"#, "unknown kind \"hole\""),
        (r#"{"kind": "pit", "places": []}"#, "missing field `map`"),
        (r#"{"kind": "pit", "map": 0, "places": [[1, 2]]}"#, "needs x, y and z"),
        (r#"{"kind": "pit", "map": 0, "places": [], "Reason": ""}"#, "unknown field `Reason`"),
    ] {
        fs::write(&path, format!("{{\"accepted\": [\n{entry}]}}")).unwrap();
        let error = AuditFile::read(&path).unwrap_err().to_string();
        assert!(error.contains(said) && error.contains("line 2"), "{error}");
    }
}

#[test]
fn a_file_with_comments_is_not_written_over() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("audit.json");
    for (text, is_kept) in [("{} // the zoo", true), (r#"{"swimmers": ["a // b",],}"#, false)] {
        fs::write(&path, text).unwrap();
        assert_eq!(AuditFile::read(&path).unwrap().write(&path).is_err(), is_kept);
        assert_eq!(fs::read_to_string(&path).unwrap() == text, is_kept);
    }
}

#[test]
fn a_file_that_has_changed_since_it_was_read_is_not_written_over() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("audit.json");
    for text in ["{}", r#"{"swimmers": ["Shark"]}"#] {
        let file = AuditFile::read(&path).unwrap();
        fs::write(&path, text).unwrap();
        assert!(file.write(&path).unwrap_err().to_string().contains("has changed since it was read"));
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn line_endings_and_the_encoding_are_kept() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("audit.json");
    let text = "{\n  \"swimmers\": [\"Stör\"],\n  \"accepted\": [\n  ]\n}\n";
    for text in [text.into(), text.replace('\n', "\r"), text.replace('\n', "\r\n"), format!("\u{FEFF}{text}")] {
        let [little, big] = [u16::to_le_bytes, u16::to_be_bytes].map(|to| text.encode_utf16().flat_map(to).collect());
        for bytes in [text.into_bytes(), little, big] {
            fs::write(&path, &bytes).unwrap();
            AuditFile::read(&path).unwrap().write(&path).unwrap();
            assert_eq!(fs::read(&path).unwrap(), bytes);
        }
    }
}

#[test]
fn a_long_reason_is_not_repeated_without_bound() {
    let (mut meadow, folder, mut file) = (Meadow::new(), TempDir::new().unwrap(), AuditFile::default());
    (0..100).for_each(|number| meadow.teleporter([number % 10 * 4, number / 10 * 4, 25], [60, 60, 0]));
    let (mut findings, reason) = (meadow.audit(), "é".repeat(150_000));
    assert_eq!(file.accept(&findings, &reason), 100);
    assert!(file.write(&folder.path().join("audit.json")).unwrap_err().to_string().contains("16 MiB"));
    file.mark_accepted(&mut findings);
    assert!(findings.iter().map(|it| it.accepted.as_ref().unwrap().len()).sum::<usize>() < 17 << 20);
    file.mark_accepted(&mut findings[..5]);
    assert_eq!(findings[0].accepted.as_deref(), Some(&*reason));
}
