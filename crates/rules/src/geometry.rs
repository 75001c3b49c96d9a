//! Places on a map.

use std::{fmt, str::FromStr};

use crate::{Direction, text::ParseError};

/// The id under which a server knows a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MapId(pub u32);

impl MapId {
    /// The one map where spell fields stop players.
    pub const FELUCCA: Self = Self(0);
}

impl fmt::Display for MapId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A square of a map, or of the emptiness round it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Cell {
    /// Grows eastward.
    pub x: i32,
    /// Grows southward.
    pub y: i32,
}

impl Cell {
    /// The cell at x and y.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell so far east and south of this one.
    #[inline]
    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self { x: self.x.saturating_add(dx), y: self.y.saturating_add(dy) }
    }

    /// The next cell in a direction.
    #[inline]
    pub const fn neighbour(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        self.offset(dx, dy)
    }

    /// The larger of the distances along x and along y.
    #[inline]
    pub fn range_to(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// This cell at a height.
    #[inline]
    pub const fn at(self, z: i16) -> Position {
        Position { x: self.x, y: self.y, z }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A cell and a height.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Position {
    /// Grows eastward.
    pub x: i32,
    /// Grows southward.
    pub y: i32,
    /// Grows upward. The top of a tile can be above the 127 that files hold.
    pub z: i16,
}

impl Position {
    /// The position at x, y and z.
    #[inline]
    pub const fn new(x: i32, y: i32, z: i16) -> Self {
        Self { x, y, z }
    }

    /// The position without its height.
    #[inline]
    pub const fn cell(self) -> Cell {
        Cell { x: self.x, y: self.y }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.z)
    }
}

/// A rectangle of cells, its edges included. It is empty when `first` is east or south of `last`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Area {
    /// The north-west cell.
    pub first: Cell,
    /// The south-east cell.
    pub last: Cell,
}

impl Area {
    /// The cells within a range of one.
    #[inline]
    pub fn around(centre: Cell, range: u32) -> Self {
        Self { first: centre, last: centre }.widened(range)
    }

    /// The same area with a margin on every side.
    #[inline]
    pub fn widened(self, margin: u32) -> Self {
        let margin = i32::try_from(margin).unwrap_or(i32::MAX);
        Self { first: self.first.offset(-margin, -margin), last: self.last.offset(margin, margin) }
    }

    /// The least area that holds both.
    #[inline]
    pub fn joined(self, other: Self) -> Self {
        Self {
            first: Cell::new(self.first.x.min(other.first.x), self.first.y.min(other.first.y)),
            last: Cell::new(self.last.x.max(other.last.x), self.last.y.max(other.last.y)),
        }
    }

    /// The cells that are in both, if there are any.
    #[inline]
    pub fn overlap(self, other: Self) -> Option<Self> {
        let first = Cell::new(self.first.x.max(other.first.x), self.first.y.max(other.first.y));
        let last = Cell::new(self.last.x.min(other.last.x), self.last.y.min(other.last.y));
        (first.x <= last.x && first.y <= last.y).then_some(Self { first, last })
    }

    /// Whether the cell is in it.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        (self.first.x..=self.last.x).contains(&cell.x) && (self.first.y..=self.last.y).contains(&cell.y)
    }

    /// Every cell, row by row.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (self.first.y..=self.last.y).flat_map(move |y| (self.first.x..=self.last.x).map(move |x| Cell::new(x, y)))
    }
}

/// A map's extent in cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MapSize {
    /// Cells from west to east.
    pub width: u16,
    /// Cells from north to south.
    pub height: u16,
}

impl MapSize {
    /// A size of width by height.
    pub const fn new(width: u16, height: u16) -> Self {
        Self { width, height }
    }

    /// Whether the cell is on the map.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        (cell.x as u32) < self.width as u32 && (cell.y as u32) < self.height as u32
    }

    /// The whole map.
    #[inline]
    pub const fn area(self) -> Area {
        Area { first: Cell::new(0, 0), last: Cell::new(self.width as i32 - 1, self.height as i32 - 1) }
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.area().cells()
    }

    /// The number of whole blocks.
    pub const fn block_count(self) -> usize {
        (self.width / 8) as usize * (self.height / 8) as usize
    }

    /// The block that holds a cell. A last, partial row or column of cells has none.
    #[inline]
    pub const fn block_of(self, cell: Cell) -> Option<BlockPos> {
        if Self::new(self.width & !7, self.height & !7).contains(cell) {
            Some(BlockPos { x: (cell.x / 8) as u16, y: (cell.y / 8) as u16 })
        } else {
            None
        }
    }
}

impl fmt::Display for MapSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

impl FromStr for MapSize {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let side = |side: &str| side.parse().ok().filter(|&cells: &u16| cells > 0);
        text.split_once(['x', 'X'])
            .and_then(|(width, height)| Some(Self::new(side(width)?, side(height)?)))
            .ok_or_else(|| ParseError::new(text, "a size: write WxH, such as 7168x4096, each side from 1 to 65535"))
    }
}

/// A block of 8 x 8 cells, counted in blocks from the map's north-west corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlockPos {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

impl BlockPos {
    /// The block's north-west cell.
    #[inline]
    pub const fn origin(self) -> Cell {
        Cell::new(self.x as i32 * 8, self.y as i32 * 8)
    }
}

/// The height of a body.
pub const BODY_HEIGHT: i32 = 16;

/// How far a body can step up.
pub const STEP_HEIGHT: i32 = 2;
