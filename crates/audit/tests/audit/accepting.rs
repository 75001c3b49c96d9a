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
