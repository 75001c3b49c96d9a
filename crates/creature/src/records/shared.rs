//! What all creatures of a shard share.

use swb_runtime::Query;

use super::{planner::Planner, sectors::Sectors};
use crate::values::{Clock, Counters, Dice, Event, Settings};

pub(crate) struct Shared {
    pub settings: Settings,
    pub clock: Clock,
    pub dice: Dice,
    pub query: Query,
    pub planner: Planner,
    pub sectors: Sectors,
    pub events: Vec<Event>,
    pub counters: Counters,
}
