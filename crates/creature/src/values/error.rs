//! Why a call did nothing.

use swb_rules::MapId;
use swb_runtime::Serial;

/// A call that could not be carried out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("there is no creature {0}; spawn or restore it first")]
    UnknownCreature(Serial),
    #[error("creature {0} exists already; remove it first, or replace its profile")]
    SerialInUse(Serial),
    #[error("the host has no status for mobile {0}; create the mobile first")]
    UnknownMobile(Serial),
    #[error("mobile {0} is not in the scene of map {1}, where its status puts it; add it to that scene first")]
    NotInScene(Serial, MapId),
    #[error("creature {0} is not a pet; give it a master first")]
    NotAPet(Serial),
    #[error("creature {0} is not wild; only wild creatures can do that")]
    NotWild(Serial),
    #[error("creature {0} refuses: {1}")]
    Refused(Serial, Objection),
}

/// Why a creature does not do as it is told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
#[allow(missing_docs)]
pub enum Objection {
    #[error("the issuer is dead, on another map or too far away")]
    OutOfEarshot,
    #[error("the issuer may not give that command")]
    NotAllowed,
    #[error("familiars take no such order")]
    Familiar,
    #[error("the host does not permit it")]
    Vetoed,
    #[error("it is dead")]
    Dead,
    #[error("it is pacified")]
    Pacified,
    #[error("the mobile that was named is not fit for that")]
    InvalidMobile,
    #[error("it has fought too recently")]
    InCombat,
}
