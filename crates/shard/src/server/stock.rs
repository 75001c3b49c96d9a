//! What a stock server has built in.

use swb_client::{ClientOptions, Corrections, MapDefinition};
use swb_rules::{ItemId, MapId, MapSize, TileFlags};

use super::kind::Server;

/// The server's code knows its first maps by their index, whatever a shard calls them.
pub(crate) const MAP_NAMES: [&str; 6] = ["Felucca", "Trammel", "Ilshenar", "Malas", "Tokuno", "TerMur"];

const MAP_SIZES: [(MapId, MapSize); 8] = [
    (MapId(0), MapSize::new(7168, 4096)),
    (MapId(1), MapSize::new(7168, 4096)),
    (MapId(2), MapSize::new(2304, 1600)),
    (MapId(3), MapSize::new(2560, 2048)),
    (MapId(4), MapSize::new(1448, 1448)),
    (MapId(5), MapSize::new(1280, 4096)),
    // Britannia as older clients ship it. The server reads it under the wider definition.
    (MapId(0), MapSize::new(6144, 4096)),
    (MapId(1), MapSize::new(6144, 4096)),
];

pub(super) const VERSION_SETTING: &str = "clientData.clientVersion";
pub(super) const LONG_MULTI_PARTS_SETTING: &str = "maps.enablePostHSMultiComponentFormat";

/// The maps of client files that have no shard.
pub(crate) fn maps() -> Vec<MapDefinition> {
    let map = |(name, id): (&str, u32)| MapDefinition { name: name.into(), ..MapDefinition::new(MapId(id)) };
    MAP_NAMES.into_iter().zip(0..).map(map).collect()
}

/// What a server changes in the tile table at start-up.
pub(crate) fn corrections(server: Server) -> Corrections {
    let mut stock = Corrections::default();
    stock.set_height(ItemId(0x34D2), 0);
    stock.set_height(ItemId(0x1940), 4);
    stock.set_flags(ItemId(0x21A2), TileFlags::WALL | TileFlags::NO_SHOOT);
    stock.set_height(ItemId(0x21A2), 20);
    for id in [0x2A0, 0x3E0, 0x3E1] {
        stock.add_flags(ItemId(id), TileFlags::NO_SHOOT);
    }
    if server == Server::ServUo {
        for id in [0x2DF3, 0x574A] {
            stock.set_flags(ItemId(id), TileFlags::empty());
        }
        // It also flips their Wall, which no rule reads.
        (0x1910..=0x1913).chain(0x1918..=0x191F).for_each(|id| stock.add_flags(ItemId(id), TileFlags::SURFACE));
    } else {
        (0x7C9..=0x7D0).for_each(|id| stock.add_flags(ItemId(id), TileFlags::NO_SHOOT));
    }
    stock
}

/// How ModernUO reads client files if it has no settings and does not know the client's version.
pub fn client_options() -> ClientOptions {
    let setting_names = [VERSION_SETTING, LONG_MULTI_PARTS_SETTING];
    ClientOptions {
        known_sizes: &MAP_SIZES,
        corrections: corrections(Server::ModernUo),
        setting_names,
        ..ClientOptions::default()
    }
}
