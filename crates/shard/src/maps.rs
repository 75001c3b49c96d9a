//! Chooses maps by id or by name.

use swb_client::MapDefinition;
use swb_rules::MapId;

use crate::{ShardError, ShardOptions};

pub(crate) struct Chosen {
    /// In order of index.
    pub with_files: Vec<MapDefinition>,
    /// Maps that were not asked for by name, and have no files.
    pub without_files: Vec<MapDefinition>,
}

pub(crate) fn choose(
    options: &ShardOptions,
    defined: &[MapDefinition],
    has_files: impl Fn(&MapDefinition) -> bool,
) -> Result<Chosen, ShardError> {
    if defined.is_empty() {
        return Err(ShardError::NoMapDefined);
    }
    let (mut with_files, mut without_files) = (Vec::new(), Vec::new());
    if options.maps.is_empty() {
        // A map that cannot have a bake is most often a second copy of one that can, so it is a last resort.
        let has_bakeable = defined.iter().any(|map| map.can_be_baked() && has_files(map));
        let usual = defined.iter().filter(|map| map.can_be_baked() || !has_bakeable);
        (with_files, without_files) = usual.cloned().partition(&has_files);
    }
    for text in &options.maps {
        with_files.push(find(text, defined, options.folder.is_none())?);
    }
    if with_files.is_empty() {
        return Err(ShardError::NoMapFiles { defined: defined.to_vec() });
    }
    with_files.sort_by_key(|map| map.index);
    with_files.dedup_by_key(|map| map.index);
    match (&mut with_files[..], options.size) {
        (_, None) => {}
        ([map], size) => map.size = size,
        _ => return Err(ShardError::SizeOfSeveralMaps { maps: with_files }),
    }
    Ok(Chosen { with_files, without_files })
}

/// A map by its index, its name or its id, in that order. Where no shard defines the maps, any number `is_a_map` that
/// reads the files of that number.
pub(crate) fn find(text: &str, defined: &[MapDefinition], is_a_map: bool) -> Result<MapDefinition, ShardError> {
    let number: Option<u32> = text.parse().ok();
    let named = || defined.iter().filter(|map| map.name.eq_ignore_ascii_case(text));
    let by_index = defined.iter().find(|map| Some(map.index) == number);
    let by_name = named().find(|map| map.can_be_baked()).or(named().next());
    let by_id = defined.iter().find(|map| Some(map.id.0) == number);
    let undefined = number.filter(|_| is_a_map).map(|number| MapDefinition::new(MapId(number)));
    let unknown = || ShardError::UnknownMap { text: text.chars().take(60).collect(), defined: defined.to_vec() };
    by_index.or(by_name).or(by_id).cloned().or(undefined).ok_or_else(unknown)
}

pub(crate) fn only(maps: &[MapDefinition]) -> Result<&MapDefinition, ShardError> {
    match maps {
        [map] => Ok(map),
        _ => Err(ShardError::SeveralMaps { maps: maps.to_vec() }),
    }
}
