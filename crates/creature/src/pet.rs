//! What a creature with a master decides: taking commands, obeying orders, and changing hands.
//!
//! A command either gives an order, which lasts, or is *momentary*, like Drop or Stop, and is over when the call
//! returns. One with no issuer comes from *the system*: the host's own code, and not a player. A pet's *post* is the
//! place where it was told to stay. It is kept as its home.

use swb_rules::Position;
use swb_runtime::Serial;

use crate::{
    Command, Condition, Era, Error, EventKind, FightMode, Hostility, Mode, Objection, Order, Quirks, StandingOrder,
    approach::{fails_to_pursue, go_where_herded, has_slipped_away, heel, is_in_touch_with, is_too_far_to_wait_for},
    creature::{Creature, Pet, Role, Seen},
    step::{move_at_random, step_toward, stroll},
    turn::Turn,
    units::{Distance, Moment},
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
        (Ok(()), Some(order)) => issue(turn, order, OrderSource::Issued(issuer)),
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
        Command::Transfer(_) => return issue(turn, Order::Stay, OrderSource::Issued(issuer)),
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

/// Where a change of order comes from.
#[derive(Clone, Copy)]
enum OrderSource {
    /// From a mobile, or from the system.
    Issued(Option<Serial>),
    /// Resumed or restored, so the host should play no sound.
    Silent,
}

impl OrderSource {
    pub const SYSTEM: Self = Self::Issued(None);
}

/// Gives a pet a fresh order. Stay, Follow and Guard also become its standing order, and Stay sets its post.
fn issue(turn: &mut Turn, order: Order, source: OrderSource) {
    if let Some(standing) = order.standing() {
        set_standing(turn, standing);
        turn.me.home = turn.me.whereabouts().filter(|_| order == Order::Stay);
    }
    enter(turn, order, source);
}

/// Goes back to the standing order, silently and without moving the post.
fn resume(turn: &mut Turn) {
    let Some(standing) = turn.me.pet().map(|pet| pet.standing) else { return };
    turn.drop_target();
    match standing {
        StandingOrder::Follow(leader) if turn.is_deleted(leader) => idle_here(turn, OrderSource::Silent),
        _ => enter(turn, standing.into(), OrderSource::Silent),
    }
}

/// Carries out Stop, which ends a fight and cancels Follow or Guard.
fn stop(turn: &mut Turn, issuer: Option<Serial>) {
    let Some((order, standing)) = turn.me.pet().map(|pet| (pet.order, pet.standing)) else { return };
    turn.make_peace();
    match (order, standing) {
        (Order::Stay, _) => {}
        (Order::Follow(_) | Order::Guard, _) => idle_here(turn, OrderSource::Issued(issuer)),
        (_, StandingOrder::Idle) => idle_here(turn, OrderSource::Silent),
        _ => resume(turn),
    }
}

/// Cancels the standing order, and lets the pet stroll round where it is.
fn idle_here(turn: &mut Turn, source: OrderSource) {
    set_standing(turn, StandingOrder::Idle);
    turn.me.home = turn.me.whereabouts();
    enter(turn, Order::Idle, source);
}

fn set_standing(turn: &mut Turn, standing: StandingOrder) {
    if let Some(pet) = turn.me.pet_mut() {
        pet.standing = standing;
    }
}

/// Puts a pet under an order, and leaves the standing order and the post as they are.
fn enter(turn: &mut Turn, order: Order, source: OrderSource) {
    let Some(pet) = turn.me.pet_mut() else { return };
    pet.order = order;
    turn.emit(match source {
        OrderSource::Issued(issuer) => EventKind::OrderChanged { order, issuer, silent: false },
        OrderSource::Silent => EventKind::OrderChanged { order, issuer: None, silent: true },
    });
    match order {
        Order::Idle | Order::Follow(_) | Order::Stay => turn.make_peace(),
        Order::Attack(victim) => begin_attack(turn, victim),
        Order::Come | Order::Guard => {}
    }
    turn.me.mode = if matches!(order, Order::Idle | Order::Stay) { Mode::Passive } else { Mode::Active };
    turn.me.next_stroll = Moment::LONG_AGO;
    turn.me.pursuit.clear();
    turn.think_now();
}

/// Takes the victim of an Attack order as the target, and tells the host to start the fight.
fn begin_attack(turn: &mut Turn, victim: Serial) {
    if !turn.is_dead && turn.quarry(victim).is_some() {
        turn.take_target(victim);
        turn.me.last_hostility = turn.now;
        turn.emit(EventKind::Attacked(victim));
    }
}

/// How near Come and Follow bring a pet.
const HEEL: u32 = 2;

/// One think of a pet. Herding comes before every order but Guard and Attack.
pub(crate) fn think(turn: &mut Turn, master: Serial, order: Order) {
    match order {
        Order::Guard | Order::Attack(_) if turn.is_dead => turn.make_peace(),
        Order::Guard => guard(turn, master),
        Order::Attack(victim) => attack(turn, master, victim),
        _ if go_where_herded(turn) => {}
        Order::Idle => stroll(turn),
        Order::Come => come(turn, master),
        Order::Follow(leader) => follow_leader(turn, leader),
        Order::Stay => stay(turn),
    }
}

/// One think under Come, which turns into Stay once the pet is beside its master.
fn come(turn: &mut Turn, master: Serial) {
    if turn.me.target.is_some_and(|target| turn.quarry(target).is_none()) {
        turn.make_peace();
    }
    let Some(mobile) = turn.locate(master) else { return };
    let is_near = turn.distance_to(mobile.position).whole() <= HEEL;
    if is_near && turn.is_same_floor(turn.me.position, mobile.position) {
        return issue(turn, Order::Stay, OrderSource::SYSTEM);
    }
    // With no way to its master's floor, this is as near as it gets.
    if heel(turn, master, HEEL).is_failure() && is_near {
        issue(turn, Order::Stay, OrderSource::SYSTEM);
    }
}

/// One think under Follow. The pet waits while its leader is too far away, or on another map.
fn follow_leader(turn: &mut Turn, leader: Serial) {
    match turn.locate(leader) {
        Some(mobile) if is_in_touch_with(turn, leader, mobile.position) => _ = heel(turn, leader, HEEL),
        None if turn.is_deleted(leader) => idle_here(turn, OrderSource::SYSTEM),
        _ => {}
    }
}

/// One think under Stay: step back toward the post. A pet that was told to stay while on no map takes the place where
/// it appears as its post.
fn stay(turn: &mut Turn) {
    let post = *turn.me.home.get_or_insert(turn.me.position);
    if post.cell() != turn.cell() {
        step_toward(turn, post);
    }
}

/// One think under an Attack order.
fn attack(turn: &mut Turn, master: Serial, victim: Serial) {
    let Some(target) = turn.quarry(victim) else { return finish_attack(turn, master) };
    if turn.me.target != Some(victim) {
        begin_attack(turn, victim);
    }
    if has_slipped_away(turn, target) || (fails_to_pursue(turn, target) && is_too_far_to_wait_for(turn, target)) {
        resume(turn);
    }
}

/// The victim is dead, gone or hidden. The pet attacks the next threat, or else goes back to its standing order.
fn finish_attack(turn: &mut Turn, master: Serial) {
    let fights_on = turn.me.pet().is_some_and(|pet| pet.standing != StandingOrder::Guard)
        && matches!(turn.me.profile.fight_mode, FightMode::Closest | FightMode::Aggressor);
    match fights_on.then(|| nearest_threat(turn, master)).flatten() {
        Some(threat) => issue(turn, Order::Attack(threat.serial), OrderSource::SYSTEM),
        None => resume(turn),
    }
}

/// How a pet reacts to being attacked.
pub(crate) fn suffer_attack(turn: &mut Turn, order: Order, attacker: Serial, hostility: Hostility) {
    if turn.is_dead || turn.me.master() == Some(attacker) || turn.quarry(attacker).is_none() {
        return;
    }
    match order {
        Order::Guard if turn.me.target.is_none() => turn.take_target(attacker),
        Order::Guard | Order::Attack(_) => {}
        _ if hostility == Hostility::Continuing || stands_down(turn) => {}
        _ => issue(turn, Order::Attack(attacker), OrderSource::SYSTEM),
    }
}

/// Whether the pet ignores attacks while it is under a peaceful order.
fn stands_down(turn: &Turn) -> bool {
    let settings = &turn.shared.settings;
    turn.me.profile.stands_down.or(settings.pets_stand_down).unwrap_or(settings.era >= Era::Ml)
}

/// A guard that mills about picks a new direction for one step in so many.
const GUARD_TURNS: u32 = 2;

/// One think under Guard: fight a threat, or else keep near the master.
fn guard(turn: &mut Turn, master: Serial) {
    if let Some(threat) = nearest_threat(turn, master) {
        turn.take_target(threat.serial);
        fails_to_pursue(turn, threat);
        return;
    }
    turn.make_peace();
    let Some(ward) = turn.locate(master) else { return };
    let range = turn.shared.settings.guard_range;
    if turn.distance_to(ward.position).whole() > range || !turn.is_same_floor(turn.me.position, ward.position) {
        heel(turn, master, range);
    } else {
        turn.me.pursuit.clear();
        move_at_random(turn, GUARD_TURNS, None);
    }
}

/// The threat that is nearest the master, or nearest the pet if the master is on another map. A threat is a mobile in
/// sight that targets either of them or has lately attacked the master. The present target wins a tie.
fn nearest_threat(turn: &mut Turn, master: Serial) -> Option<Seen> {
    let centre = turn.locate(master).map_or(turn.cell(), |mobile| mobile.position.cell());
    let records = turn.aggression_of(master);
    turn.best_in_sight(|turn, seen, _| {
        let is_threat = turn.target_of(seen.serial).is_some_and(|target| target == master || target == turn.me.serial)
            || records.iter().any(|record| (record.attacker, record.victim) == (seen.serial, master));
        let rank = (Distance::between(centre, seen.cell()), turn.me.target != Some(seen.serial));
        (is_threat && seen.serial != master).then_some(rank)
    })
}

/// Makes a creature a pet, starting on Come.
pub(crate) fn come_under_control(turn: &mut Turn, master: Serial) {
    belong_to(turn, master);
    issue(turn, Order::Come, OrderSource::SYSTEM);
}

/// Gives a pet to a new master, whom it follows.
pub(crate) fn change_hands(turn: &mut Turn, master: Serial) {
    belong_to(turn, master);
    follow_master(turn);
}

/// Orders a pet to follow its master. Does nothing for other creatures.
pub(crate) fn follow_master(turn: &mut Turn) {
    if let Some(master) = turn.me.pet().map(|pet| pet.master) {
        issue(turn, Order::Follow(master), OrderSource::SYSTEM);
    }
}

/// Makes a creature this master's pet, with no target, focus, home, waypoints, friends or standing order.
fn belong_to(turn: &mut Turn, master: Serial) {
    turn.make_peace();
    let pet = Pet { master, order: Order::Idle, standing: StandingOrder::Idle, friends: Vec::new() };
    (turn.me.role, turn.me.home, turn.me.sighting) = (Role::Pet(Box::new(pet)), None, None);
    if turn.me.has_had_ties() {
        let ties = turn.me.ties_mut();
        (ties.patrol, ties.territory, ties.focus) = (None, None, None);
    }
}

/// Makes a pet wild, and gives it a home. One that cannot live on its own despawns.
fn release(turn: &mut Turn) {
    turn.start_wandering();
    turn.emit(EventKind::Released);
    if turn.is_dead || turn.me.ties().summoner.is_some() || turn.me.profile.has(Quirks::VANISHES_ON_RELEASE) {
        turn.despawn();
    } else if let Some(spawner) = turn.local_spawner() {
        turn.me.home = Some(turn.fresh_spawn_position(&spawner));
        turn.me.home_range = spawner.creature_home_range();
    } else {
        turn.me.home = turn.me.whereabouts();
    }
}

/// A pet that is not on Stay, Follow or Guard follows a master who logs in this near.
const LOGIN_DISTANCE: Distance = Distance::of(12);

/// What a host stores so that a pet keeps its orders.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SavedPet {
    /// Its master.
    pub master: Serial,
    /// Its order. The library saves no momentary command; one from another program's save falls back to the standing
    /// order.
    pub order: Command,
    /// The order that it goes back to.
    pub standing: StandingOrder,
    /// Its home, which on Stay is its post.
    pub home: Option<Position>,
    /// The other players whom it obeys.
    pub friends: Vec<Serial>,
}

impl SavedPet {
    /// A pet with no standing order, home or friends.
    pub fn new(master: Serial, order: Command) -> Self {
        Self { master, order, standing: StandingOrder::Idle, home: None, friends: Vec::new() }
    }

    pub(crate) fn of(creature: &Creature) -> Option<Self> {
        let pet = creature.pet()?;
        let (order, friends) = (pet.order.into(), pet.friends.clone());
        Some(Self { master: pet.master, order, standing: pet.standing, home: creature.home, friends })
    }
}

/// Makes a creature the pet that was saved.
pub(crate) fn restore_pet(turn: &mut Turn, saved: SavedPet) {
    let order = saved.order.order().unwrap_or(saved.standing.into());
    belong_to(turn, saved.master);
    set_standing(turn, order.standing().unwrap_or(saved.standing));
    turn.me.home = saved.home;
    if let Some(pet) = turn.me.pet_mut() {
        pet.friends = saved.friends;
    }
    enter(turn, order, OrderSource::Silent);
}

/// The master has logged in. A pet that is not on Stay, Follow or Guard follows if it is near, and otherwise stays.
pub(crate) fn greet_master(turn: &mut Turn) {
    let Some(master) = turn.me.pet().filter(|pet| pet.order.standing().is_none()).map(|pet| pet.master) else {
        return;
    };
    let is_near = turn.locate(master).is_some_and(|mobile| turn.distance_to(mobile.position) <= LOGIN_DISTANCE);
    issue(turn, if is_near { Order::Follow(master) } else { Order::Stay }, OrderSource::Silent);
}
