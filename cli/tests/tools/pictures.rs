//! `render`, `diff` and the picture of a route.

use std::{collections::BTreeSet, fs, io::Cursor, path::Path};

use swb_rules::{Area, Cell, MapSize};
use swb_sample::{Sample, tiles};

use crate::{
    folder,
    support::{Runnable, swb},
};

struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn read(folder: impl AsRef<Path>, name: &str) -> Self {
        let file = Cursor::new(fs::read(folder.as_ref().join(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    fn at(&self, (x, y): (usize, usize)) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    fn colours(&self, places: &[(usize, usize)]) -> usize {
        places.iter().map(|&place| self.at(place)).collect::<BTreeSet<_>>().len()
    }
}

fn bake_into(folder: &Path, name: &str, world: &Sample) {
    world.write_shard(&folder.join(name)).unwrap();
    swb(folder, &format!("bake --shard {name} --out {name}")).run().exits(0);
}

#[test]
fn terrain_tells_water_ground_hills_walls_and_upper_floors_apart() {
    let folder = folder(&[]);
    swb(&folder, "render swb-sample/0.swb --png all.png --scale 1").run().exits(0);
    let (all, places) = (Picture::read(&folder, "all.png"), [(5, 5), (100, 130), (110, 75), (84, 118), (92, 120)]);
    assert_eq!(all.colours(&places), 5);
    let legend = &all.pixels[224 * all.width..];
    assert!([(5, 5), (100, 130), (84, 118)].iter().all(|&place| legend.contains(&all.at(place))));
    swb(&folder, "render swb-sample/0.swb --png part.png --area 84,118,500x10 --scale 3").run().exits(0);
    assert_eq!(Picture::read(&folder, "part.png").at((8 * 3 + 2, 2 * 3 + 2)), all.at((92, 120)));
}

#[test]
fn regions_show_the_sealed_vault_and_the_islet_and_not_the_inn() {
    let folder = folder(&[]);
    swb(&folder, "render swb-sample/0.swb --png regions.png --view regions --scale 1 --height 20").run().exits(0);
    let picture = Picture::read(&folder, "regions.png");
    assert_eq!(picture.colours(&[(100, 130), (92, 120), (180, 130)]), 1);
    assert_eq!(picture.colours(&[(100, 130), (86, 152), (30, 196)]), 3);
}

#[test]
fn a_tile_under_the_ground_is_neither_a_floor_nor_a_pocket_and_a_loft_with_no_stairs_is_both() {
    let (folder, mut world) = (folder(&[]), Sample::flat(MapSize::new(32, 32)));
    world.add_static(Cell::new(5, 5), tiles::FLOOR, -4);
    Area::around(Cell::new(16, 16), 2).cells().for_each(|cell| world.add_static(cell, tiles::FLOOR, 20));
    bake_into(folder.path(), "loft", &world);
    for view in ["terrain", "regions"] {
        swb(&folder, &format!("render loft/0.swb --png loft.png --scale 1 --height 20 --view {view}")).run().exits(0);
        let picture = Picture::read(&folder, "loft.png");
        assert_eq!([picture.colours(&[(5, 5), (9, 5)]), picture.colours(&[(16, 16), (9, 5)])], [1, 2], "{view}");
    }
}

#[test]
fn neighbouring_regions_differ_in_colour_whatever_area_is_drawn() {
    // Twenty-five fields of 39 x 39 cells, walled off from one another.
    let (folder, mut world) = (folder(&[]), Sample::flat(MapSize::new(200, 200)));
    let walls = MapSize::new(200, 200).cells().filter(|cell| cell.x % 40 == 0 || cell.y % 40 == 0);
    walls.for_each(|cell| world.add_static(cell, tiles::WALL, 0));
    bake_into(folder.path(), "fields", &world);
    let draw = |area: &str| {
        swb(&folder, &format!("render fields/0.swb --png a.png --scale 1 --view regions {area}")).run().exits(0);
        Picture::read(&folder, "a.png")
    };
    let (all, part) = (draw(""), draw("--area 120,80,80x40"));
    for (x, y) in MapSize::new(4, 4).cells().map(|field| (field.x as usize * 40 + 20, field.y as usize * 40 + 20)) {
        assert_eq!(all.colours(&[(x, y), (x + 40, y), (x, y + 40), (x + 40, y + 40)]), 4);
    }
    assert_eq!([part.at((20, 20)), part.at((60, 20))], [all.at((140, 100)), all.at((180, 100))]);
}

#[test]
fn diff_first_says_what_is_cut_off_and_what_is_joined() {
    let (folder, mut world) = (folder(&[]), Sample::flat(MapSize::new(32, 32)));
    bake_into(folder.path(), "open", &world);
    (0..31).for_each(|y| world.add_static(Cell::new(5, y), tiles::WALL, 0));
    bake_into(folder.path(), "gap", &world);
    world.add_static(Cell::new(5, 31), tiles::WALL, 0);
    bake_into(folder.path(), "shut", &world);
    let first_line = |old: &str, new: &str| {
        let run = swb(&folder, &format!("diff {old}/0.swb {new}/0.swb")).run().exits(1);
        run.stdout.lines().next().unwrap().to_owned()
    };
    assert_eq!(first_line("open", "gap"), "nothing is cut off or joined");
    assert_eq!(first_line("gap", "shut"), "cut off: 160 cell(s) at (4, 8, 0), from a region of 993");
    assert_eq!(first_line("shut", "gap"), "joined: 160 cell(s) at (4, 8, 0), into a region of 993");
}

#[test]
fn a_picture_is_refused_when_it_is_empty_or_huge_or_would_replace_another_file() {
    let folder = folder(&[]);
    swb(&folder, "render swb-sample/0.swb --png a.png --area 900,0,5x5").run().exits(2).says("check --area");
    swb(&folder, "render swb-sample/0.swb --png a.png --scale 64").run().exits(2).says("past the limit");
    swb(&folder, "render swb-sample/0.swb --png swb-sample/0.swb").run().exits(2).says("is not what --png writes");
    swb(&folder, "render swb-sample/0.swb --png no/such/folder.png").run().exits(2).says("cannot be written");
    swb(&folder, "route --sample 100 130 0 101 130 0 --png no/such/folder.png").run().exits(2).prints("10 2");
    swb(&folder, "verify swb-sample/0.swb").run().exits(0);
}

#[test]
fn diff_lists_and_draws_the_cells_round_a_new_wall() {
    let (folder, mut world) = (folder(&[]), Sample::flat(MapSize::new(32, 32)));
    bake_into(folder.path(), "old", &world);
    world.add_static(Cell::new(15, 5), tiles::WALL, 0);
    bake_into(folder.path(), "new", &world);
    swb(&folder, "diff old/0.swb new/0.swb --png diff.png")
        .run()
        .exits(1)
        .prints("the statics file (statics) changed")
        .prints("chunk (0, 0): 5 cell(s): (14, 4) (15, 4) (14, 5) (14, 6) (15, 6)\n")
        .prints("chunk (1, 0): 3 cell(s): (16, 4) (16, 5) (16, 6)\n")
        .prints("8 cell(s) differ in 2 chunk(s)");
    let middle = |x: usize, y: usize| (x * 16 + 8, y * 16 + 8);
    assert_eq!(
        Picture::read(&folder, "diff.png").colours(&[middle(14, 4), middle(16, 6), middle(15, 5), middle(3, 3)]),
        3
    );

    swb(&folder, "bake --shard old --out small --level 12").run().exits(0);
    swb(&folder, "diff old/0.swb small/0.swb --png same.png").run().exits(0).prints("all 4 chunks are the same");
    swb(&folder, "diff swb-sample/0.swb old/0.swb --png less.png")
        .run()
        .exits(1)
        .prints("chunk (2, 0): only in the old bake");
    swb(&folder, "diff old/0.swb diff.png").run().exits(2).says("diff.png: damaged");
}

#[test]
fn diff_begins_with_the_changed_areas_and_lists_many_chunks_only_when_asked() {
    let (folder, mut world) = (folder(&[]), Sample::flat(MapSize::new(416, 416)));
    bake_into(folder.path(), "old", &world);
    for sector in MapSize::new(23, 23).cells() {
        world.add_static(Cell::new(sector.x * 16 + 8, sector.y * 16 + 8), tiles::WALL, 0);
    }
    world.add_static(Cell::new(410, 410), tiles::WALL, 0);
    bake_into(folder.path(), "new", &world);
    let run = swb(&folder, "diff old/0.swb new/0.swb").run().exits(1).prints("add --chunks").omits("chunk (0, 0)");
    let areas = "area 7,7,355x355: 4232 cell(s) in 529 chunk(s)\narea 409,409,3x3: 8 cell(s) in 1 chunk(s)\n";
    assert!(run.stdout.contains(areas), "{}", run.stdout);
    swb(&folder, "diff old/0.swb new/0.swb --chunks").run().exits(1).prints("chunk (0, 0)").prints("chunk (25, 25)");
}

#[test]
fn render_finds_a_shards_bake_and_shows_the_floor_that_is_asked_for() {
    let folder = folder(&[]);
    swb(&folder, "render --png a.png").run().exits(2).says("no bake is chosen");
    swb(&folder, "sample shard").run().exits(0);
    swb(&folder, "render --shard shard --png a.png")
        .run()
        .exits(2)
        .says("0.swb: there is no such file; run `swb bake`");
    swb(&folder, "bake --shard shard").run().exits(0);
    fs::remove_dir_all(folder.path().join("shard/Client")).unwrap();
    swb(&folder, "render --shard shard --map Malas --png a.png").run().exits(2).says("choose from 0 (Sample)");
    let colours = |height: &str| {
        swb(folder.path().join("shard"), &format!("render --map sample --png ../a.png --scale 1 {height}"))
            .run()
            .exits(0);
        Picture::read(&folder, "a.png").colours(&[(100, 130), (92, 120)])
    };
    assert_eq!([colours(""), colours("--height 20"), colours("--height 0")], [2, 2, 1]);
}

#[test]
fn a_routes_picture_shows_the_route_and_what_was_explored() {
    let folder = folder(&[]);
    let count = |arguments: &str, colour: fn(&[u8; 3]) -> bool| {
        swb(&folder, &format!("route --sample --png route.png {arguments}")).run().exits(0);
        Picture::read(&folder, "route.png").pixels.iter().filter(|pixel| colour(pixel)).count()
    };
    let is_route = |pixel: &[u8; 3]| *pixel == [214, 20, 60];
    let is_explored = |&[red, green, blue]: &[u8; 3]| red > 160 && green > 180 && blue < 100;
    assert!(count("100 130 0 92 120 20", is_route) > count("100 130 0 86 152 0", is_route) + 500);
    assert!(count("100 130 0 86 152 0", is_explored) > count("100 130 0 101 130 0", is_explored) + 5000);
}
