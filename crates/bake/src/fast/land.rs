//! An area's land, as a plane of heights and a plane of classes.

use std::ops::Range;

use swb_rules::{Ground, LandBlock, LandId, TileTable};

use super::area::{INNER, PLANE, STRIDE, boxed, place};
use crate::plain::{SWIMMER, WALKER};

/// Bits that say all that a step needs to know about a cell's kind of land.
pub(super) mod class {
    pub const CARRIES_WALKER: u8 = 1;
    pub const CARRIES_SWIMMER: u8 = 2;
    pub const OFF_MAP: u8 = 4;
}

/// The [`class`] of every land id.
type Classes = [u8; 1 << 16];

pub(super) struct Land {
    classes: Box<Classes>,
    /// The height of each cell's north-west corner.
    pub z: Box<[i8; PLANE]>,
    pub class: Box<[u8; PLANE]>,
}

impl Land {
    pub fn new(table: &TileTable) -> Self {
        let mut classes = boxed(0);
        for id in 0..=u16::MAX {
            classes[usize::from(id)] = classify(LandId(id), table);
        }
        Self { classes, z: boxed(0), class: boxed(0) }
    }

    /// Copies what the area and its ring need of the block that starts `dx` east and `dy` south of the area.
    #[inline(always)]
    pub fn load(&mut self, block: &LandBlock, dx: i32, dy: i32) {
        let needed = |offset: i32| match offset {
            ..0 => 7..8,
            _ if offset < INNER as i32 => 0..8,
            _ => 0..2,
        };
        // As separate arguments, the planes are known to the compiler not to overlap.
        let (by_id, z, class) = (&*self.classes, &mut *self.z, &mut *self.class);
        match (needed(dx), needed(dy)) {
            (Range { start: 0, end: 8 }, Range { start: 0, end: 8 }) => {
                copy_whole(block, place(dx, dy), by_id, z, class);
            }
            // Naming the range lets the compiler unroll the loops.
            (Range { start: 0, end: 8 }, rows) => copy_part(block, 0..8, rows, (dx, dy), by_id, z, class),
            (columns, rows) => copy_part(block, columns, rows, (dx, dy), by_id, z, class),
        }
    }
}

#[inline(always)]
fn copy_whole(block: &LandBlock, corner: usize, by_id: &Classes, z: &mut [i8; PLANE], class: &mut [u8; PLANE]) {
    let (mut ids, mut heights) = ([0; 64], [0; 64]);
    for cell in 0..64 {
        let land = block.get(cell % 8, cell / 8);
        (ids[cell], heights[cell]) = (land.id.0, land.z);
    }
    // Sea and grass each come in four ids that follow one another, and most blocks have nothing else.
    let (least, greatest) = ids.iter().fold((u16::MAX, 0), |(least, greatest), &id| (least.min(id), greatest.max(id)));
    let from_least = &by_id[usize::from(least)..];
    let mut classes = [from_least[0]; 64];
    if greatest - least > 3 || from_least.first_chunk() != Some(&[from_least[0]; 4]) {
        for (class, id) in classes.iter_mut().zip(ids) {
            *class = by_id[usize::from(id)];
        }
    }
    for row in 0..8 {
        let at = corner + row * STRIDE;
        z[at..at + 8].copy_from_slice(&heights[row * 8..][..8]);
        class[at..at + 8].copy_from_slice(&classes[row * 8..][..8]);
    }
}

#[inline(always)]
fn copy_part(
    block: &LandBlock,
    columns: Range<usize>,
    rows: Range<usize>,
    (dx, dy): (i32, i32),
    by_id: &Classes,
    z: &mut [i8; PLANE],
    class: &mut [u8; PLANE],
) {
    for row in rows {
        let at = place(dx, dy + row as i32);
        let (z, class) = (&mut z[at..at + 8], &mut class[at..at + 8]);
        for column in columns.clone() {
            z[column] = block.get(column, row).z;
        }
        for column in columns.clone() {
            class[column] = by_id[usize::from(block.get(column, row).id.0)];
        }
    }
}

fn classify(id: LandId, table: &TileTable) -> u8 {
    let ground = Ground::new(id, table.land_traits(id), [0; 4]);
    let bit = |holds: bool, bit: u8| if holds { bit } else { 0 };
    bit(ground.carries(WALKER), class::CARRIES_WALKER) | bit(ground.carries(SWIMMER), class::CARRIES_SWIMMER)
}

#[cfg(test)]
mod tests {
    use swb_rules::{TileFlags, TileInfo};

    use super::*;

    #[test]
    fn one_cell_of_a_neighbouring_id_keeps_its_own_class() {
        let mut table = TileTable::default();
        table.set_land(LandId(0x3FFF), TileInfo::new("rock", TileFlags::IMPASSABLE, 0));
        let mut land = Land::new(&table);
        for (rock, step) in [0x3FFF_u16, 0xFFFF].into_iter().flat_map(|rock| (-5..=5).map(move |step| (rock, step))) {
            let other = rock.wrapping_add_signed(step);
            let (mut block, id_at) = (LandBlock::default(), |cell| LandId(if cell == 37 { rock } else { other }));
            for cell in 0..64 {
                block.set(cell % 8, cell / 8, swb_rules::Land { id: id_at(cell), z: cell as i8 - 30 });
            }
            land.load(&block, 8, 8);
            for cell in 0..64 {
                let at = place(8 + cell as i32 % 8, 8 + cell as i32 / 8);
                assert_eq!((land.z[at], land.class[at]), (cell as i8 - 30, classify(id_at(cell), &table)), "{other}");
            }
        }
    }
}
