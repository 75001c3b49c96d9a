//! Changing the multis, items and mobiles of a world, one at a time by serial.

use swb_shard::{
    CustomDesign, Design, Item, ItemId, Mobile, Multi, MultiDesign, MultiId, Part, Scene, SceneError, Serial,
};

use crate::{
    call::{Failure, Guarded, Result, SwbStatus, array, call, create, exclusive, free, handle, input, shared},
    values::{SWB_DEAD, SWB_HIDDEN, SWB_STAFF, SwbMobileState, SwbPosition, bits},
    world::SwbWorld,
};

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        SwbStatus::SwbSceneError.because(error)
    }
}

/// What an item is like, as a set of bits.
pub type SwbItemFlags = u32;
/// It can be picked up, so nobody lands on it.
pub const SWB_MOVABLE: SwbItemFlags = 1;
/// Players cannot see it, so it does not block their sight.
pub const SWB_INVISIBLE: SwbItemFlags = 2;

/// A door, a crate, a spell field.
#[repr(C)]
pub struct SwbItem {
    /// The host's own number for it. Multis, items and mobiles are numbered apart.
    pub serial: u32,
    /// Its entry in the tile table.
    pub id: u16,
    /// Where it is.
    pub position: SwbPosition,
    /// What it is like.
    pub flags: SwbItemFlags,
}

impl SwbItem {
    #[inline]
    pub(crate) fn checked(&self) -> Result<(Serial, Item)> {
        let is = bits(self.flags, SWB_MOVABLE | SWB_INVISIBLE, "an item's flags")?;
        let mut item = Item::fixed(ItemId(self.id), self.position.checked()?);
        (item.movable, item.visible) = (is(SWB_MOVABLE), !is(SWB_INVISIBLE));
        Ok((Serial(self.serial), item))
    }
}

/// A player or a creature, as others meet it.
#[repr(C)]
pub struct SwbMobile {
    /// The host's own number for it.
    pub serial: u32,
    /// Where it is.
    pub position: SwbPosition,
    /// Its state. The dead, and hidden staff, are in nobody's way.
    pub state: SwbMobileState,
}

impl SwbMobile {
    #[inline]
    pub(crate) fn checked(&self) -> Result<(Serial, Mobile)> {
        let is = bits(self.state, SWB_DEAD | SWB_HIDDEN | SWB_STAFF, "a mobile's state")?;
        let mut mobile = Mobile::new(self.position.checked()?);
        (mobile.dead, mobile.hidden, mobile.staff) = (is(SWB_DEAD), is(SWB_HIDDEN), is(SWB_STAFF));
        Ok((Serial(self.serial), mobile))
    }
}

/// One tile of a design, placed relative to the multi's position.
#[repr(C)]
pub struct SwbPart {
    /// Its entry in the tile table.
    pub id: u16,
    /// Cells east.
    pub dx: i16,
    /// Cells south.
    pub dy: i16,
    /// Height above.
    pub dz: i16,
}

/// The parts of a customised house. Keep one for as long as the house keeps its design: a sector's list counts as
/// unchanged only if it names the same handle.
pub struct SwbDesign(Guarded<CustomDesign>);

handle!(SwbDesign, CustomDesign, "design");

/// Makes a design. Parts on one cell count in the order given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_design_new(parts: *const SwbPart, count: usize, design: *mut *mut SwbDesign) -> SwbStatus {
    create(design, || {
        let part = |&SwbPart { id, dx, dy, dz }: &SwbPart| Part { id: ItemId(id), dx, dy, dz };
        let design = Design::new(array(parts, count, "parts")?.iter().map(part).collect());
        Ok(SwbDesign(Guarded::new(CustomDesign::new(design))))
    })
}

/// Frees a design, or does nothing with null. Multis that have the design keep it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_design_free(design: *mut SwbDesign) -> SwbStatus {
    free(design)
}

/// A house or a boat.
#[repr(C)]
pub struct SwbMulti {
    /// Its own parts, or null to use `id`.
    pub design: *const SwbDesign,
    /// Its design in the client's multi files. Only the low 14 bits count.
    pub id: u16,
    /// Where it is.
    pub position: SwbPosition,
}

impl SwbMulti {
    pub(crate) unsafe fn checked(&self) -> Result<Multi> {
        let at = self.position.checked()?;
        Ok(if self.design.is_null() {
            Multi::known(MultiId::new(self.id), at)
        } else {
            Multi::custom(&*shared(self.design)?, at)
        })
    }
}

unsafe fn change(world: *mut SwbWorld, change: impl FnOnce(&mut Scene) -> Result<()>) -> SwbStatus {
    call(|| change(exclusive(world)?.world.scene_mut()))
}

/// Places a multi under a serial that is not in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_add_multi(world: *mut SwbWorld, serial: u32, multi: *const SwbMulti) -> SwbStatus {
    change(world, |scene| {
        let Multi { design, position } = input(multi, "multi")?.checked()?;
        Ok(scene.place_multi(Serial(serial), design, position)?)
    })
}

/// Moves a multi. What stands on it is the host's to move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_move_multi(world: *mut SwbWorld, serial: u32, position: SwbPosition) -> SwbStatus {
    change(world, |scene| Ok(scene.move_multi(Serial(serial), position.checked()?)?))
}

/// Gives a multi another design of the client's, which is how a boat changes its heading.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_turn_multi(world: *mut SwbWorld, serial: u32, id: u16) -> SwbStatus {
    change(world, |scene| Ok(scene.turn_multi(Serial(serial), MultiId::new(id))?))
}

/// Gives a multi parts of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_redesign_multi(
    world: *mut SwbWorld,
    serial: u32,
    design: *const SwbDesign,
) -> SwbStatus {
    change(world, |scene| Ok(scene.redesign_multi(Serial(serial), MultiDesign::Custom(shared(design)?.clone()))?))
}

/// Takes a multi away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_remove_multi(world: *mut SwbWorld, serial: u32) -> SwbStatus {
    change(world, |scene| Ok(scene.remove_multi(Serial(serial))?))
}

/// Adds an item, or replaces the one with its serial.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_put_item(world: *mut SwbWorld, item: *const SwbItem) -> SwbStatus {
    change(world, |scene| {
        let (serial, item) = input(item, "item")?.checked()?;
        let put = if scene.item(serial).is_some() { Scene::update_item } else { Scene::add_item };
        Ok(put(scene, serial, item)?)
    })
}

/// Takes an item away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_remove_item(world: *mut SwbWorld, serial: u32) -> SwbStatus {
    change(world, |scene| Ok(scene.remove_item(Serial(serial)).map(drop)?))
}

/// Adds a mobile, or replaces the one with its serial.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_put_mobile(world: *mut SwbWorld, mobile: *const SwbMobile) -> SwbStatus {
    change(world, |scene| {
        let (serial, mobile) = input(mobile, "mobile")?.checked()?;
        let put = if scene.mobile(serial).is_some() { Scene::update_mobile } else { Scene::add_mobile };
        Ok(put(scene, serial, mobile)?)
    })
}

/// Takes a mobile away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_remove_mobile(world: *mut SwbWorld, serial: u32) -> SwbStatus {
    change(world, |scene| Ok(scene.remove_mobile(Serial(serial)).map(drop)?))
}
