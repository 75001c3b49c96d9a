//! Taking a command: who may give it, and when it is refused.
//!
//! A command either gives an order, which lasts, or is *momentary*, like Drop or Stop, and is over when the call
//! returns. One with no issuer comes from *the system*: the host's own code, and not a player.

use swb_runtime::Serial;

use super::{
    ownership::release,
    standing::{Source, issue, resume, stop},
};
use crate::{
    records::Role,
    turn::Turn,
    values::{Command, Condition, Error, EventKind, Objection, Order},
};

/// A pet hears commands from within this range.
const EARSHOT: u32 = 14;

/// Checks a command and carries it out. With no issuer, it comes from the system.
pub(crate) fn command(turn: &mut Turn, command: Command, issuer: Option<Serial>) -> Result<(), Error> {
    let serial = turn.me.serial;
    let refused = |reason| Error::Refused(serial, reason);
    match turn.me.role {
        Role::Wild(_) => return Err(Error::NotAPet(serial)),
        Role::Familiar(_) => return Err(refused(Objection::Familiar)),
        Role::Pet(_) => {}
    }
    issuer.map_or(Ok(()), |issuer| check_issuer(turn, issuer, command)).map_err(refused)?;

    let verdict = check_command(turn, command, issuer);
    match (verdict, command.order()) {
        (Ok(()), Some(order)) => issue(turn, order, Source::Issued(issuer)),
        (Ok(()), None) => {
            turn.emit(EventKind::CommandAccepted { command, issuer });
            carry_out(turn, command, issuer);
        }
        (Err(reason), _) => {
            turn.emit(EventKind::CommandRefused { command, issuer, reason });
            if let Command::Transfer(_) = command { resume(turn) } else { hand_back(turn) }
        }
    }
    turn.think_now();
    verdict.map_err(refused)
}

/// Whether this mobile may give this command, and is near enough to be heard.
fn check_issuer(turn: &Turn, issuer: Serial, command: Command) -> Result<(), Objection> {
    let is_for_friends = matches!(command, Command::Follow(_) | Command::Stay | Command::Stop);
    if turn.me.master() != Some(issuer) && !(is_for_friends && is_friend(turn, issuer)) {
        return Err(Objection::NotAllowed);
    }
    let is_heard = turn.locate(issuer).is_some_and(|mobile| !mobile.dead && turn.range_to(mobile.position) <= EARSHOT);
    if is_heard { Ok(()) } else { Err(Objection::OutOfEarshot) }
}

/// Whether the pet can obey. The host is asked last, since it may roll for obedience.
fn check_command(turn: &mut Turn, command: Command, issuer: Option<Serial>) -> Result<(), Objection> {
    let me = turn.me.serial;
    let names_a_fit_mobile = match command {
        Command::Follow(leader) => leader != me && !turn.is_deleted(leader),
        Command::Attack(victim) => turn.quarry(victim).is_some() && turn.host.may_harm(me, victim),
        Command::Friend(player) => is_another_player(turn, player) && !is_friend(turn, player),
        Command::Unfriend(player) => is_friend(turn, player),
        Command::Transfer(player) => is_another_player(turn, player),
        _ => true,
    };
    match command {
        Command::Release => Ok(()),
        _ if !names_a_fit_mobile => Err(Objection::InvalidMobile),
        Command::Drop if turn.is_dead => Err(Objection::Dead),
        Command::Transfer(_) if has_just_fought(turn) => Err(Objection::InCombat),
        _ if !turn.host.permits(me, command, issuer) => Err(Objection::Vetoed),
        _ => Ok(()),
    }
}

fn is_friend(turn: &Turn, player: Serial) -> bool {
    turn.me.pet().is_some_and(|pet| pet.friends.contains(&player))
}

fn is_another_player(turn: &Turn, player: Serial) -> bool {
    turn.me.master() != Some(player)
        && turn.is_in(player, Condition::PLAYER)
        && turn.locate(player).is_some_and(|mobile| !mobile.dead)
}

fn has_just_fought(turn: &Turn) -> bool {
    turn.status.is(Condition::SWING_PENDING) || !turn.aggression_of(turn.me.serial).is_empty()
}

/// Carries out a momentary command: one that is over when the call returns.
fn carry_out(turn: &mut Turn, command: Command, issuer: Option<Serial>) {
    let Some(pet) = turn.me.pet_mut() else { return };
    match command {
        Command::Stop => return stop(turn, issuer),
        Command::Transfer(_) => return issue(turn, Order::Stay, Source::Issued(issuer)),
        Command::Release => return release(turn),
        Command::Patrol => return resume(turn),
        Command::Friend(player) => pet.friends.push(player),
        Command::Unfriend(player) => pet.friends.retain(|&friend| friend != player),
        _ => {}
    }
    hand_back(turn);
}

/// Lets the order that a momentary command interrupted go on. If its mobile is gone, the standing order takes over.
fn hand_back(turn: &mut Turn) {
    match turn.me.pet().map(|pet| pet.order) {
        Some(Order::Attack(victim)) if turn.quarry(victim).is_none() => resume(turn),
        Some(Order::Follow(leader)) if turn.is_deleted(leader) => resume(turn),
        _ => {}
    }
}
