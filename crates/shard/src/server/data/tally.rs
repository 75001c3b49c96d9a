//! What is said about world data that cannot be used as it is.

use std::{borrow::Borrow, collections::BTreeSet, fmt::Display, sync::Arc};

use swb_files::Notice;

use crate::world_data::ThingSource;

/// Counts of what was left out or is misread by the server. Each count becomes one notice.
#[derive(Default)]
pub(super) struct Tally {
    pub groups_without_id: usize,
    pub addons: usize,
    pub folders_on_request: Vec<String>,
    pub other_spawn_files: usize,
    pub never_placed: Vec<Arc<str>>,
    pub exports: Vec<Arc<str>>,
    pub maps_turned_off: BTreeSet<&'static str>,
    pub old_type_key: Occurrences<Arc<str>>,
    pub old_regions: Option<Arc<str>>,
    pub extension_case: Occurrences<Arc<str>>,
    pub key_case: Occurrences<Notice>,
    pub spacing: Occurrences<ThingSource>,
    pub heights_ignored: Occurrences<ThingSource>,
    pub boxes_underground: Occurrences<ThingSource>,
}

impl Tally {
    pub fn into_notices(self) -> impl Iterator<Item = Notice> {
        const CORNERS: &str = "write the box with x1, y1, z1, x2, y2 and z2";
        let of_list = |names: &[Arc<str>], before: &str, after: &str| {
            (!names.is_empty()).then(|| format!("{before} {}{after}", first_few(names)))
        };
        let warnings = [
            self.key_case.describe(""),
            self.spacing.describe(
                ": the server splits this line at single spaces only, and so puts the item elsewhere; \
                 put one space, and no tab, between its parts",
            ),
            self.boxes_underground.describe(&format!(
                ": the server gives a box with a width and no \"z\" the heights -128 to -2 only; {CORNERS}"
            )),
            self.extension_case.describe(": the server imports only names that end in .json in lower case; rename it"),
        ];
        let remarks = [
            self.heights_ignored.describe(&format!(
                ": the server ignores the heights in \"start\" and \"end\", and spawns at any height; \
                 to keep them, {CORNERS}"
            )),
            self.old_type_key.describe(
                ": has \"type\", and is read as by servers before June 2026; \
                 later ones refuse a file unless each spawner begins with \"$type\"",
            ),
            self.old_regions.as_ref().map(|file| {
                format!(
                    "{file}: is in the old format, with \"rects\", and is read as by servers before November 2022; \
                     later ones need \"$type\", \"Name\", \"Map\" and \"Area\""
                )
            }),
            of_list(
                &self.never_placed,
                "the server never places",
                ", since it reads only the top of each map's folder in Data/Decoration",
            ),
            of_list(
                &self.exports,
                "not taken into account, as a copy from [ExportSpawners that nothing imports:",
                "; if you import one, give it another name",
            ),
            (!self.maps_turned_off.is_empty()).then(|| {
                let maps = self.maps_turned_off.iter().copied().collect::<Vec<_>>().join(", ");
                format!("not taken into account, since Configuration/expansion.json turns their maps off: the spawners of {maps}")
            }),
            self.left_out(),
        ];
        warnings.into_iter().flatten().map(Notice::warning).chain(remarks.into_iter().flatten().map(Notice::remark))
    }

    /// What only the server's code knows, or what it places only on request.
    fn left_out(&self) -> Option<String> {
        let Self { groups_without_id, addons, folders_on_request: folders, other_spawn_files, .. } = self;
        let parts = [
            (*groups_without_id, format!("{groups_without_id} group(s) of decoration with no item id")),
            (*addons, format!("all but one part of {addons} addon(s)")),
            (folders.len(), format!("decoration that is placed only on request ({})", first_few(folders))),
            (*other_spawn_files, format!("{other_spawn_files} spawn file(s) in .xml or .map form")),
        ];
        let parts: Vec<_> = parts.into_iter().filter(|&(count, _)| count > 0).map(|(_, text)| text).collect();
        (!parts.is_empty()).then(|| format!("not taken into account: {}", parts.join("; ")))
    }
}

fn first_few(names: &[impl Borrow<str>]) -> String {
    const MOST_NAMED: usize = 5;
    let (first, rest) = names.split_at(names.len().min(MOST_NAMED));
    first.join(", ") + if rest.is_empty() { "" } else { ", ..." }
}

/// The first of something, and how many there were.
pub(super) struct Occurrences<T>(pub Option<(T, usize)>);

impl<T> Default for Occurrences<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Occurrences<T> {
    pub fn add(&mut self, occurrence: T) {
        self.0.get_or_insert((occurrence, 0)).1 += 1;
    }

    /// The first, the number of the others, and then `text`.
    pub fn describe(&self, text: &str) -> Option<String>
    where
        T: Display,
    {
        let (first, count) = self.0.as_ref()?;
        Some(if *count > 1 { format!("{first} (and {} more){text}", count - 1) } else { format!("{first}{text}") })
    }
}
