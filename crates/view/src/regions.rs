//! Colours for the regions of a graph.

use std::collections::HashMap;

use swb_shard::{Area, Cell, ChunkPos, Graph, MapSize, Region};

use crate::{
    canvas::Colour,
    look::{BLOCKED, Look, NOT_BAKED},
};

const WATER: Colour = Colour::new(190, 208, 226);
const LARGEST: Colour = Colour::new(226, 222, 204);
const POCKET: Colour = Colour::new(232, 24, 40);
/// Most are from Okabe and Ito's set, which people with colour blindness can tell apart.
const OTHERS: [Colour; 7] = [
    Colour::new(230, 159, 0),
    Colour::new(0, 158, 115),
    Colour::new(0, 114, 178),
    Colour::new(204, 121, 167),
    Colour::new(86, 180, 233),
    Colour::new(240, 228, 66),
    Colour::new(110, 70, 190),
];

/// Pairs of [`OTHERS`] that look rather alike. A use of one counts as a use of the other, somewhat farther off.
const ALIKE: [(usize, usize); 3] = [(0, 5), (2, 4), (2, 6)];

/// A region of at most so many positions is drawn as a pocket.
const POCKET_SIZE: u64 = 100;

/// Regions more than so many sectors apart may have any colours.
const NEAR: u32 = 12;

/// A colour for each region of a map. They are chosen over the whole map, so they do not depend on what is drawn.
pub struct RegionColours(HashMap<Region, Colour>);

impl RegionColours {
    /// From the largest region down, each takes the colour whose nearest use is farthest from it.
    pub fn new(graph: &Graph, size: MapSize) -> Self {
        let mut sectors_of: HashMap<Region, Vec<Cell>> = HashMap::new();
        for sector in ChunkPos::all(size) {
            for region in graph.regions_in(sector.area()).into_iter().filter(|region| region.size > POCKET_SIZE) {
                sectors_of.entry(region).or_default().push(Cell::new(sector.x.into(), sector.y.into()));
            }
        }
        let mut regions = graph.regions_in(size.area()).into_iter();
        let mut colours: HashMap<_, _> = regions.next().map(|largest| (largest, LARGEST)).into_iter().collect();
        let (mut used, mut counts) = (UsedColours::new(size), [0_u32; OTHERS.len()]);
        for (region, sectors) in regions.filter_map(|region| Some((region, sectors_of.get(&region)?))) {
            let own = used.distances_from(sectors);
            let mut distances = own;
            for (one, other) in ALIKE.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
                distances[one] = distances[one].min(own[other] + NEAR / 2);
            }
            let best =
                (0..OTHERS.len()).min_by_key(|&colour| (NEAR + 1 - distances[colour], counts[colour])).unwrap_or(0);
            used.add(sectors, best);
            counts[best] += 1;
            colours.insert(region, OTHERS[best]);
        }
        Self(colours)
    }

    pub fn of(&self, region: Region) -> Colour {
        self.0.get(&region).copied().unwrap_or(POCKET)
    }

    /// The colour of a cell that is in no region.
    pub fn outside(look: Look) -> Colour {
        match look {
            Look::NotBaked | Look::Aside => NOT_BAKED,
            Look::Water => WATER,
            _ => BLOCKED,
        }
    }

    pub fn key() -> Vec<(Colour, String)> {
        vec![
            (LARGEST, "the largest region".into()),
            (OTHERS[0], "other regions, in several colours".into()),
            (POCKET, format!("pockets of up to {POCKET_SIZE} cells")),
            (WATER, "water".into()),
            (BLOCKED, "blocked".into()),
        ]
    }
}

/// For each sector of a map, a bit for each of [`OTHERS`] that it has. A sector is named by its column and its row.
struct UsedColours {
    grid: MapSize,
    bits: Vec<u8>,
}

impl UsedColours {
    fn new(size: MapSize) -> Self {
        let (columns, rows) = ChunkPos::grid(size);
        Self { grid: MapSize::new(columns, rows), bits: vec![0; usize::from(columns) * usize::from(rows)] }
    }

    fn index(&self, sector: Cell) -> usize {
        sector.y as usize * usize::from(self.grid.width) + sector.x as usize
    }

    fn add(&mut self, sectors: &[Cell], colour: usize) {
        for &sector in sectors {
            let index = self.index(sector);
            self.bits[index] |= 1 << colour;
        }
    }

    /// How far each colour is from the nearest of some sectors, or just over [`NEAR`] if it is farther than that.
    fn distances_from(&self, sectors: &[Cell]) -> [u32; OTHERS.len()] {
        let mut at_distance = [0; NEAR as usize + 1];
        for &sector in sectors {
            for near in Area::around(sector, NEAR).overlap(self.grid.area()).into_iter().flat_map(Area::cells) {
                at_distance[near.range_to(sector) as usize] |= self.bits[self.index(near)];
            }
        }
        std::array::from_fn(|colour| at_distance.iter().take_while(|&&bits| bits >> colour & 1 == 0).count() as u32)
    }
}
