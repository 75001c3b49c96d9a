//! Changing a scene by "this sector now holds these".

use allocation_counter::measure;
use swb_rules::{Area, Cell, MultiId, Position};
use swb_runtime::{Change, Item, Mobile, Multi, SceneError, Serial};
use swb_sample::tiles;

use crate::{meadow, unbaked};

const HERE: Position = Position::new(20, 20, 0);

fn crate_at(serial: u32, x: i32) -> (Serial, Item) {
    (Serial(serial), Item::fixed(tiles::CRATE, Position { x, ..HERE }))
}

#[test]
fn unchanged_lists_allocate_nothing_and_change_nothing() {
    let mut world = unbaked(&meadow(64));
    let (items, mobiles) = ([crate_at(1, 21), crate_at(2, 18)], [(Serial(1), Mobile::new(HERE))]);
    let multis = [Multi::known(MultiId::new(100), HERE)];
    let mut list = || {
        let scene = world.scene_mut();
        scene.set_sector_items(HERE.cell(), &items).unwrap();
        scene.set_sector_mobiles(HERE.cell(), &mobiles).unwrap();
        scene.set_sector_multis(HERE.cell(), &multis).unwrap();
        scene.set_sector_items(Cell::new(50, 50), &[]).unwrap();
        scene.revision()
    };
    let revision = list();
    assert_eq!(measure(|| assert_eq!(list(), revision)).count_total, 0);
}

#[test]
fn a_changed_list_outdates_only_the_cells_that_differ() {
    let mut world = unbaked(&meadow(64));
    let scene = world.scene_mut();
    scene.set_sector_items(HERE.cell(), &[crate_at(1, 18), crate_at(2, 25)]).unwrap();
    let then = scene.revision();
    scene.set_sector_items(HERE.cell(), &[crate_at(3, 29), crate_at(2, 25), crate_at(1, 18)]).unwrap();
    assert_eq!(
        scene.changes_since(then, Change::ALL).unwrap().collect::<Vec<_>>(),
        [Area::around(Cell::new(29, 20), 1)]
    );
}

#[test]
fn a_thing_listed_in_its_new_sector_leaves_its_old_one() {
    let mut world = unbaked(&meadow(64));
    let scene = world.scene_mut();
    scene.set_sector_items(HERE.cell(), &[crate_at(1, 31)]).unwrap();
    scene.set_sector_items(Cell::new(32, 20), &[crate_at(1, 32)]).unwrap();
    assert_eq!(scene.items_at(Cell::new(31, 20)).count(), 0);
    scene.set_sector_items(HERE.cell(), &[]).unwrap();
    assert_eq!(scene.item(Serial(1)), Some(crate_at(1, 32).1));
}

#[test]
fn a_bad_list_is_refused_whole() {
    let mut world = unbaked(&meadow(64));
    let (scene, cell, unknown) = (world.scene_mut(), HERE.cell(), MultiId::new(999));
    scene.set_sector_items(cell, &[crate_at(1, 18)]).unwrap();
    let revision = scene.revision();
    assert_eq!(
        scene.set_sector_items(cell, &[crate_at(2, 18), crate_at(2, 19)]),
        Err(SceneError::ListedTwice(Serial(2)))
    );
    assert_eq!(
        scene.set_sector_items(cell, &[crate_at(2, 18), crate_at(3, 32)]),
        Err(SceneError::OutsideSector(Serial(3)))
    );
    assert_eq!(scene.set_sector_multis(cell, &[Multi::known(unknown, HERE)]), Err(SceneError::UnknownDesign(unknown)));
    assert_eq!(scene.revision(), revision);
}
