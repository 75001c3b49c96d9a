//! Fast routes: nearly the cheapest, for a small part of the work.
//!
//! First `coarse.rs` finds a chain of the graph's patches from the start to the goal. Then `fine.rs` finds the steps,
//! looking only at those patches and their neighbours. Both keep their work in a `frontier.rs`.
//!
//! The world may change between slices. The chain is only advice, so the search goes on with what it has, and checks the
//! route before it gives it.

mod coarse;
mod fine;
mod frontier;

use swb_rules::Area;
use swb_runtime::{Change, Query, Revision, World};

use self::{coarse::Coarse, fine::Fine};
use crate::{Graph, Outcome, Request, Route};

/// A route that seems to cost less than this is left to the exact search. That is quick enough for it, and a chain
/// that rounds one obstacle the wrong way could add a tenth to its cost.
const SHORT: u32 = 5000;

/// What both stages of a search work on.
pub(crate) struct Context<'a> {
    pub graph: &'a Graph,
    pub world: &'a World,
    pub query: &'a mut Query,
    pub request: &'a Request,
    /// The goal's cells.
    pub target: Area,
}

/// Why a stage has stopped.
enum Stop {
    /// It has come to the goal, with this visit.
    Reached(u32),
    RanDry,
    Spent,
}

pub(crate) enum FastProgress {
    Unfinished,
    Done(Outcome),
    /// The exact search must do this one: it is short, or mobiles block the chain.
    Declined,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    NotBegun,
    Coarse,
    Fine,
}

#[derive(Default)]
pub(crate) struct Fast {
    stage: Stage,
    /// The scene when the coarse stage began.
    began: Option<Revision>,
    is_second_chain: bool,
    coarse: Coarse,
    pub fine: Fine,
}

impl Fast {
    /// Makes ready for another request.
    pub fn reset(&mut self) {
        self.is_second_chain = false;
        self.start_again();
    }

    fn start_again(&mut self) {
        self.stage = Stage::NotBegun;
        self.fine.clear();
    }

    /// Expands up to `allowance` patches and positions, and subtracts those that it has. The goal must be in reach.
    pub fn advance(&mut self, context: &mut Context<'_>, allowance: &mut u32) -> FastProgress {
        let scene = context.world.scene();
        // Another world, or other terrain, has nothing in common with the work done so far.
        if self.began.is_none_or(|then| scene.changes_since(then, &[Change::Tiles]).is_none()) {
            self.start_again();
        }
        loop {
            let stop = match self.stage {
                Stage::NotBegun => {
                    self.coarse.begin(context);
                    (self.stage, self.began) = (Stage::Coarse, Some(scene.revision()));
                    continue;
                }
                Stage::Coarse => self.coarse.advance(context, allowance),
                Stage::Fine => self.fine.advance(context, allowance),
            };
            match stop {
                Stop::Spent => return FastProgress::Unfinished,
                Stop::Reached(end) if self.stage == Stage::Coarse => {
                    if self.coarse.cost_of(end) < SHORT {
                        return FastProgress::Declined;
                    }
                    self.fine.begin(context, &self.coarse.chain_to(end));
                    self.stage = Stage::Fine;
                }
                Stop::Reached(end) => {
                    let route = self.fine.route_to(end, context.request);
                    if self.began == Some(scene.revision()) || route.is_walkable(context.world, context.query, 0) {
                        return FastProgress::Done(Outcome::Found(route));
                    }
                    self.start_again();
                }
                // A change between slices may have cut the chain, so a second one is tried.
                Stop::RanDry if self.began != Some(scene.revision()) && !self.is_second_chain => {
                    self.is_second_chain = true;
                    self.start_again();
                }
                Stop::RanDry => return FastProgress::Declined,
            }
        }
    }

    /// The walkable part of the way to the position that seems nearest to the goal.
    pub fn best_part(&self, context: &mut Context<'_>) -> Route {
        let mut route = self.fine.route_to(self.fine.nearest(), context.request);
        route.keep_walkable(context.world, context.query);
        route
    }
}
