//! The regions of a bake: sets of surfaces joined by steps that a creature on foot can take both ways.

use std::collections::HashMap;

use swb_format::{CellIndex, Chunk, ChunkPos, Entry, Unpacker};
use swb_rules::{Cell, Direction, Mover};

use super::{
    Canvas, Colour, Survey,
    canvas::cell_count,
    look::{BLOCKED, Look, NOT_BAKED},
    survey::floors,
};
use crate::bake_file::BakeReader;

const WATER: Colour = Colour::new(190, 208, 226);
const LARGEST: Colour = Colour::new(226, 222, 204);
const POCKET: Colour = Colour::new(232, 24, 40);
const OTHERS: [Colour; 7] = [
    Colour::new(240, 170, 30),
    Colour::new(20, 158, 115),
    Colour::new(150, 90, 200),
    Colour::new(20, 110, 220),
    Colour::new(150, 200, 40),
    Colour::new(230, 130, 200),
    Colour::new(30, 200, 210),
];

/// A region of at most so many surfaces is drawn as a pocket.
const POCKET_SURFACES: i32 = 100;

/// Each pair of neighbours is looked at once, from the later of the two.
const BACKWARD: [Direction; 4] = [Direction::West, Direction::NorthWest, Direction::North, Direction::NorthEast];

pub struct Regions<'a> {
    survey: &'a Survey,
    /// A forest of surfaces: each one's parent, or for a root minus its region's size. A cell's lowest surface has the
    /// cell's number, and the others follow.
    links: Vec<i32>,
    /// The surfaces of each cell that has several.
    stacks: HashMap<Cell, Vec<(i8, usize)>>,
}

impl<'a> Regions<'a> {
    pub fn find(reader: &BakeReader, survey: &'a Survey) -> Result<Self, swb_format::Error> {
        let mut regions = Self { survey, links: vec![-1; cell_count(survey.area) as usize], stacks: HashMap::new() };
        let (first, last) = (ChunkPos::of(survey.area.first), ChunkPos::of(survey.area.last));
        let (mut unpacker, mut above) = (Unpacker::default(), Vec::new());
        for y in first.y..=last.y {
            let read = |x| {
                let mut chunk = Box::<Chunk>::default();
                Ok(reader.read(ChunkPos::new(x, y), &mut unpacker, &mut chunk)?.then_some(chunk))
            };
            let row = (first.x..=last.x).map(read).collect::<Result<Vec<_>, _>>()?;
            let chunk_of = |cell: Cell| {
                let at = ChunkPos::of(cell);
                let row: &Vec<Option<Box<Chunk>>> = if at.y == y { &row } else { &above };
                row.get(usize::from(at.x.wrapping_sub(first.x)))?.as_deref().filter(|_| survey.area.contains(cell))
            };
            for chunk in row.iter().flatten() {
                CellIndex::all().for_each(|index| regions.join_neighbours(chunk.position.cell(index), &chunk_of));
            }
            above = row;
        }
        Ok(regions)
    }

    fn join_neighbours<'c>(&mut self, cell: Cell, chunk_of: &impl Fn(Cell) -> Option<&'c Chunk>) {
        let floors_of = |cell| chunk_of(cell).into_iter().flat_map(move |chunk| floors(chunk, CellIndex::of(cell)));
        if !matches!(self.survey.look(cell), Look::Ground(_) | Look::Floors(_)) {
            return;
        }
        for own in floors_of(cell) {
            for direction in BACKWARD {
                let (Some(z), next) = (landing(&own, direction), cell.neighbour(direction)) else { continue };
                if floors_of(next).any(|other| other.z == z && landing(&other, direction.opposite()) == Some(own.z)) {
                    let (here, there) =
                        (self.surface(cell, own.z, floors_of(cell)), self.surface(next, z, floors_of(next)));
                    self.join(here, there);
                }
            }
        }
    }

    fn surface(&mut self, cell: Cell, z: i8, floors: impl Iterator<Item = Entry>) -> usize {
        let lowest = self.survey.number(cell).unwrap_or_default();
        if !self.survey.has_strata(cell) {
            return lowest;
        }
        let links = &mut self.links;
        let mut add = || {
            links.push(-1);
            links.len() - 1
        };
        let number = |(storey, entry): (usize, Entry)| (entry.z, if storey == 0 { lowest } else { add() });
        let stack = self.stacks.entry(cell).or_insert_with(|| floors.enumerate().map(number).collect());
        stack.iter().find(|&&(height, _)| height == z).map_or(lowest, |&(_, surface)| surface)
    }

    fn root(&self, mut surface: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.links[surface]) {
            surface = parent;
        }
        surface
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        let (larger, smaller) = if self.links[a] <= self.links[b] { (a, b) } else { (b, a) };
        if a != b {
            self.links[larger] += self.links[smaller];
            self.links[smaller] = larger as i32;
        }
    }

    /// Paints each cell by the region of its surface nearest to a height, and gives the key.
    pub fn paint(&self, canvas: &mut Canvas, height: i8) -> Vec<(Colour, String)> {
        let largest = (0..self.links.len()).min_by_key(|&surface| self.links[surface]);
        let (mut colours, mut others) = (HashMap::new(), OTHERS.iter().cycle());
        canvas.fill(|cell| match self.survey.look(cell) {
            Look::NotBaked => NOT_BAKED,
            Look::Blocked => BLOCKED,
            Look::Water => WATER,
            Look::Ground(_) | Look::Floors(_) => {
                let stack = self.survey.has_strata(cell).then(|| self.stacks.get(&cell)).flatten();
                // A surface that joins no other is most often a tile under the ground.
                let joined = stack.into_iter().flatten().filter(|&&(_, surface)| self.links[surface] != -1);
                let nearest = joined.min_by_key(|(z, _)| z.abs_diff(height));
                let root =
                    self.root(nearest.map(|&(_, surface)| surface).or(self.survey.number(cell)).unwrap_or_default());
                match -self.links[root] {
                    _ if Some(root) == largest => LARGEST,
                    ..=POCKET_SURFACES => POCKET,
                    _ => *colours.entry(root).or_insert_with(|| *others.next().unwrap_or(&POCKET)),
                }
            }
        });
        vec![
            (LARGEST, "the largest region".into()),
            (OTHERS[0], "other regions, in several colours".into()),
            (POCKET, format!("pockets of up to {POCKET_SURFACES} cells")),
            (WATER, "water".into()),
            (BLOCKED, "blocked".into()),
        ]
    }
}

/// With a creature's corner rule, which the bake leaves out.
fn landing(entry: &Entry, direction: Direction) -> Option<i8> {
    Mover::CREATURE.past_corners(entry.walk.mask).contains(direction).then_some(entry.walk.heights[direction.index()])
}
