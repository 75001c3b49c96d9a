//! Taking a command: who may give it, when it is refused, and the momentary ones.

use swb_runtime::Serial;

use super::{Command, Order, standing::Source};
use crate::{Condition, Error, EventKind, Refusal, creature::Role, turn::Turn};

const EARSHOT: u32 = 14;

impl Turn<'_> {
    pub fn command(&mut self, command: Command, issuer: Option<Serial>) -> Result<(), Error> {
        let serial = self.me.serial;
        let refused = |reason| Error::Refused(serial, reason);
        match self.me.role {
            Role::Wild(_) => return Err(Error::NotAPet(serial)),
            Role::Familiar(_) => return Err(refused(Refusal::Familiar)),
            Role::Pet(_) => {}
        }
        issuer.map_or(Ok(()), |issuer| self.check_issuer(issuer, command)).map_err(refused)?;

        let verdict = self.check_command(command, issuer);
        match (verdict, command.order()) {
            (Ok(()), Some(order)) => self.issue(order, Source::Issued(issuer)),
            (Ok(()), None) => {
                self.emit(EventKind::CommandAccepted { command, issuer });
                self.carry_out(command, issuer);
            }
            (Err(reason), _) => {
                self.emit(EventKind::CommandRefused { command, issuer, reason });
                if let Command::Transfer(_) = command { self.resume() } else { self.hand_back() }
            }
        }
        self.prod();
        verdict.map_err(refused)
    }

    fn check_issuer(&self, issuer: Serial, command: Command) -> Result<(), Refusal> {
        let is_for_friends = matches!(command, Command::Follow(_) | Command::Stay | Command::Stop);
        if self.me.master() != Some(issuer) && !(is_for_friends && self.is_friend(issuer)) {
            return Err(Refusal::NotAllowed);
        }
        let is_heard =
            self.locate(issuer).is_some_and(|mobile| !mobile.dead && self.range_to(mobile.position) <= EARSHOT);
        if is_heard { Ok(()) } else { Err(Refusal::OutOfEarshot) }
    }

    fn check_command(&mut self, command: Command, issuer: Option<Serial>) -> Result<(), Refusal> {
        let me = self.me.serial;
        let names_a_fit_mobile = match command {
            Command::Follow(leader) => leader != me && !self.is_deleted(leader),
            Command::Attack(victim) => self.quarry(victim).is_some() && self.host.may_harm(me, victim),
            Command::Friend(player) => self.is_another_player(player) && !self.is_friend(player),
            Command::Unfriend(player) => self.is_friend(player),
            Command::Transfer(player) => self.is_another_player(player),
            _ => true,
        };
        match command {
            Command::Release => Ok(()),
            _ if !names_a_fit_mobile => Err(Refusal::InvalidMobile),
            Command::Drop if self.is_dead => Err(Refusal::Dead),
            Command::Transfer(_) if self.has_just_fought() => Err(Refusal::InCombat),
            _ if !self.host.permits(me, command, issuer) => Err(Refusal::Vetoed),
            _ => Ok(()),
        }
    }

    fn is_friend(&self, player: Serial) -> bool {
        self.me.pet().is_some_and(|pet| pet.friends.contains(&player))
    }

    fn is_another_player(&self, player: Serial) -> bool {
        self.me.master() != Some(player)
            && self.is_in(player, Condition::PLAYER)
            && self.locate(player).is_some_and(|mobile| !mobile.dead)
    }

    fn has_just_fought(&self) -> bool {
        self.status.is(Condition::SWING_PENDING) || !self.aggression_of(self.me.serial).is_empty()
    }

    fn carry_out(&mut self, command: Command, issuer: Option<Serial>) {
        let Some(pet) = self.me.pet_mut() else { return };
        match command {
            Command::Stop => return self.stop(issuer),
            Command::Transfer(_) => return self.issue(Order::Stay, Source::Issued(issuer)),
            Command::Release => return self.release(),
            Command::Patrol => return self.resume(),
            Command::Friend(player) => pet.friends.push(player),
            Command::Unfriend(player) => pet.friends.retain(|&friend| friend != player),
            _ => {}
        }
        self.hand_back();
    }

    /// The interrupted order goes on, if it can.
    fn hand_back(&mut self) {
        match self.me.pet().map(|pet| pet.order) {
            Some(Order::Attack(victim)) if self.quarry(victim).is_none() => self.resume(),
            Some(Order::Follow(leader)) if self.is_deleted(leader) => self.resume(),
            _ => {}
        }
    }
}
