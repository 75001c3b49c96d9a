//! The servers that are known, by name.

use std::{fmt, str::FromStr};

use swb_rules::ServerRules;

/// A kind of server. It decides the rules of steps, sight and spawning, and the stock corrections to the tile table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Server {
    /// ModernUO, the only one that reads a bake.
    #[default]
    ModernUo,
    /// ServUO, which descends from RunUO and keeps its folders much as that does.
    ServUo,
    /// RunUO 2.
    RunUo,
}

impl Server {
    /// The rules of its present release.
    pub fn rules(self) -> ServerRules {
        match self {
            Self::ModernUo => ServerRules::MODERN_UO,
            Self::ServUo => ServerRules::SERV_UO,
            Self::RunUo => ServerRules::RUN_UO,
        }
    }

    /// Its rules when it takes steps with a class of this name. ServUO and RunUO have the same two, and use one each.
    /// `None` for a class that is a shard's own.
    pub(crate) fn rules_with(self, movement_class: &str) -> Option<ServerRules> {
        let of_fast_class = ServerRules::NO_MOBILES | ServerRules::MOVABLE_SURFACES;
        match (self, movement_class) {
            (Self::ModernUo, "MovementImpl") => Some(self.rules()),
            (Self::ModernUo, _) => None,
            (_, "MovementImpl") => Some((self.rules() - of_fast_class) | ServerRules::MOBILES_ALWAYS),
            (_, "FastMovementImpl") => Some((self.rules() - ServerRules::MOBILES_ALWAYS) | of_fast_class),
            _ => None,
        }
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ModernUo => "ModernUO",
            Self::ServUo => "ServUO",
            Self::RunUo => "RunUO",
        })
    }
}

/// A name that is no [`Server`]'s.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the rules must be modernuo, servuo or runuo")]
pub struct UnknownServer;

impl FromStr for Server {
    type Err = UnknownServer;

    fn from_str(text: &str) -> Result<Self, UnknownServer> {
        let is_named = |server: &Self| server.to_string().eq_ignore_ascii_case(text);
        [Self::ModernUo, Self::ServUo, Self::RunUo].into_iter().find(is_named).ok_or(UnknownServer)
    }
}
