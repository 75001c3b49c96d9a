//! The servers, and the ways in which their rules differ.

use swb_shard::Server;

use crate::call::{Result, invalid};

/// A kind of server, whose rules and stock corrections apply.
pub type SwbServer = u32;
/// That of the folder or the snapshot, and otherwise ModernUO.
pub const SWB_USUAL_SERVER: SwbServer = 0;
/// ModernUO.
pub const SWB_MODERNUO: SwbServer = 1;
/// ServUO.
pub const SWB_SERVUO: SwbServer = 2;
/// RunUO.
pub const SWB_RUNUO: SwbServer = 3;

pub(crate) fn chosen_server(server: SwbServer) -> Result<Option<Server>> {
    match server {
        SWB_USUAL_SERVER => Ok(None),
        SWB_MODERNUO => Ok(Some(Server::ModernUo)),
        SWB_SERVUO => Ok(Some(Server::ServUo)),
        SWB_RUNUO => Ok(Some(Server::RunUo)),
        other => Err(invalid(format_args!("{other} is not a kind of server, which is from 0 to 3"))),
    }
}

/// The ways in which a server's rules differ from ModernUO's, as a set of bits.
pub type SwbRules = u32;
/// A step never looks at mobiles. A route still avoids them.
pub const SWB_RULE_NO_MOBILES: SwbRules = 1;
/// Mobiles can block a landing whatever the ground is.
pub const SWB_RULE_MOBILES_ALWAYS: SwbRules = 2;
/// A mover that crosses obstacles ignores only the Impassable ones.
pub const SWB_RULE_MOVABLE_SURFACES: SwbRules = 4;
/// An invisible item that is flagged Container is in nobody's way.
pub const SWB_RULE_HIDDEN_CONTAINERS: SwbRules = 8;
/// The flag HoverOver counts like the name "hover over".
pub const SWB_RULE_HOVER_FLAG: SwbRules = 0x10;
/// Flight changes nothing.
pub const SWB_RULE_NO_HOVER: SwbRules = 0x20;
/// Land that is Wet and not Impassable carries every mover.
pub const SWB_RULE_WET_LAND: SwbRules = 0x40;
/// Items on the cell where a line of sight is walked to block it like any other.
pub const SWB_RULE_END_ITEMS: SwbRules = 0x80;
/// So do doors on the cell where it is walked from.
pub const SWB_RULE_LOW_DOORS: SwbRules = 0x100;
/// A cell's parts of multis come before its statics.
pub const SWB_RULE_PARTS_FIRST: SwbRules = 0x200;
/// A multi with no part on a cell does not hide the parts of later multis there.
pub const SWB_RULE_ALL_MULTIS: SwbRules = 0x400;
/// Impassable land bars a spawn even where it is a cave mouth or a void.
pub const SWB_RULE_ABSENT_LAND_BARS: SwbRules = 0x800;
/// ServUO's, with its class `FastMovementImpl`. Its class `MovementImpl` has `SWB_RULE_MOBILES_ALWAYS` in place of
/// `SWB_RULE_NO_MOBILES` and `SWB_RULE_MOVABLE_SURFACES`.
pub const SWB_SERVUO_RULES: SwbRules = 0xFDD;
/// RunUO's, with its class `MovementImpl`.
pub const SWB_RUNUO_RULES: SwbRules = 0xFE2;

#[cfg(test)]
mod tests {
    use swb_shard::ServerRules;

    use super::*;

    #[test]
    fn each_rule_means_what_it_does_in_rust() {
        let header = include_str!("../include/swb.h");
        for (name, rule) in ServerRules::all().iter_names() {
            assert!(header.contains(&format!("#define SWB_RULE_{name} {}\n", rule.bits())), "{name}");
        }
        let sets = [ServerRules::SERV_UO, ServerRules::RUN_UO];
        assert_eq!([SWB_SERVUO_RULES, SWB_RUNUO_RULES], sets.map(|rules| u32::from(rules.bits())));
    }
}
