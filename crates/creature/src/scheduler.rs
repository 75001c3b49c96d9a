//! [`Creatures`], the one handle that a host holds. It finds the creatures that are due, runs their turns, books their
//! next wakes, and tells them of moves and attacks.
#![allow(clippy::redundant_closure_for_method_calls, reason = "a path to a method of `Turn` fixes its lifetime")]

use std::{collections::VecDeque, fmt, hint::black_box, mem};

use swb_rules::MapId;
use swb_runtime::{Query, Serial, World};

use crate::{
    Approach, Condition, Counters, Error, Event, Host, Hostility, Mode, Quirks, Regard, Settings, State, Time,
    approach::{act_on, conclude, drop_far_herding_point, go_where_herded},
    creature::{Role, Seen},
    familiar,
    host::mobile_on,
    pet,
    pursuit::Destination,
    roster::Roster,
    scan::notice_enemy,
    schedule::{Slot, Wake, Wheel, jittered},
    shared::{SearchQueue, Sector, Sectors, Shared},
    turn::Turn,
    units::{Clock, Dice, Millis, Moment},
    wild,
};

/// A tick runs at least this many of the wakes that are due, before `tick_span` can end it.
const LEAST_WAKES: usize = 1000;

/// How many creatures [`Creatures::fetch_ahead`] reads at a time.
const BATCH: usize = 64;

/// Every creature of a shard, on all its maps, and the schedule that wakes them.
pub struct Creatures {
    pub(crate) roster: Roster,
    wheel: Wheel,
    pub(crate) shared: Shared,
    /// Wakes that are due and not yet served.
    due: VecDeque<Wake>,
    /// Scratch space for the creatures that react at once to a move.
    bystanders: Vec<Serial>,
}

impl Creatures {
    /// A scheduler with no creatures. All its randomness comes from the seed.
    pub fn new(settings: Settings, seed: u64) -> Self {
        let shared = Shared {
            settings,
            clock: Clock::default(),
            dice: Dice::new(seed),
            query: Query::new(),
            searches: SearchQueue::default(),
            sectors: Sectors::default(),
            events: Vec::new(),
            counters: Counters::default(),
        };
        Self { roster: Roster::default(), wheel: Wheel::new(), shared, due: VecDeque::new(), bystanders: Vec::new() }
    }

    /// Hands over what has happened since the last drain, in order. Events pile up until they are drained.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.shared.events.drain(..)
    }

    /// What a creature is doing; `None` if there is no such creature.
    pub fn state(&self, creature: Serial) -> Option<State> {
        let slot = self.roster.slot(creature)?;
        Some(State::of(self.roster.at(slot)?, self.roster.schedule(slot), &self.shared.clock))
    }

    /// How much work has been done.
    pub fn counters(&self) -> Counters {
        self.shared.counters
    }

    /// The settings, which can be changed at any time.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.shared.settings
    }

    /// The query that all creatures use. The host may use it for its own questions, or put another in its place.
    ///
    /// Its cache must hold all sectors that are awake: allow 12 kB a sector, or about 300 kB for each player who is far
    /// from the others. One that is too small makes ticks several times slower, and shows as evictions in its counters.
    pub fn query_mut(&mut self) -> &mut Query {
        &mut self.shared.query
    }

    pub(crate) fn read_clock(&mut self, host: &dyn Host) {
        self.shared.clock.advance(host.now());
    }

    /// Runs a turn for one of the host's calls.
    pub(crate) fn act<R>(
        &mut self,
        host: &mut dyn Host,
        creature: Serial,
        act: impl FnOnce(&mut Turn) -> R,
    ) -> Result<R, Error> {
        self.read_clock(host);
        let slot = self.roster.slot(creature).ok_or(Error::UnknownCreature(creature))?;
        self.take_turn(host, slot, act).ok_or(Error::UnknownMobile(creature))
    }

    /// Runs `act` as a turn, then books the creature's next wake and tells those near by of any move. Returns `None` if
    /// the host has deleted the creature, which is then forgotten.
    #[inline]
    pub(crate) fn take_turn<R>(
        &mut self,
        host: &mut dyn Host,
        slot: Slot,
        act: impl FnOnce(&mut Turn) -> R,
    ) -> Option<R> {
        let (me, schedule, others) = self.roster.split(slot)?;
        let (serial, old_master) = (me.serial, me.master());
        let Some(mut turn) = Turn::begin(me, schedule, others, host, &mut self.shared) else {
            self.roster.remove(slot);
            return None;
        };
        let result = act(&mut turn);
        let due = settle(&mut turn);
        if mem::replace(&mut turn.schedule.booked, due) != due && due != Moment::NEVER {
            self.wheel.book(Wake { due, serial, slot });
        }
        let (new_master, has_despawned) = (turn.me.master(), turn.has_despawned);
        let moved_on = turn.me.map.filter(|_| turn.has_moved);
        if new_master != old_master {
            self.roster.change_master(serial, old_master, new_master);
        }
        if has_despawned {
            self.roster.remove(slot);
        } else if let Some(map) = moved_on {
            self.spread_news_of_move(host, serial, map);
        }
        Some(result)
    }

    /// Wakes the creatures that are due: the longest overdue first, and then by serial. After a pause, some searches and
    /// wakes are left for the next ticks: see [`tick_budget`](crate::Settings::tick_budget) and
    /// [`tick_span`](crate::Settings::tick_span).
    pub fn tick(&mut self, host: &mut dyn Host) {
        self.read_clock(host);
        self.shared.searches.begin_tick();
        while let Some(serial) = self.shared.searches.call_next(&self.shared.settings) {
            if let Some(slot) = self.roster.slot(serial) {
                self.take_turn(host, slot, carry_on);
            }
        }

        self.wheel.take_due(self.shared.clock.now, &mut self.due);
        let Some(horizon) = self.due.front().map(|first| first.due + self.shared.settings.tick_span.into()) else {
            return;
        };
        let mut served = 0;
        while let Some(wake) = self.due.pop_front_if(|wake| served < LEAST_WAKES || wake.due <= horizon) {
            if served.is_multiple_of(BATCH) {
                self.fetch_ahead(host);
            }
            self.serve(host, wake);
            served += 1;
            if self.due.is_empty() {
                // The turns of this tick may have made other creatures due at once.
                self.wheel.take_due(self.shared.clock.now, &mut self.due);
            }
        }
    }

    /// No tick before this time has anything to do, unless another call is made first. `None` if all creatures sleep.
    pub fn next_wake(&self) -> Option<Time> {
        let clock = &self.shared.clock;
        let is_behind = self.shared.searches.has_queue() || !self.due.is_empty();
        let wakes = self.wheel.earliest().into_iter().chain(is_behind.then_some(clock.now + Millis(1)));
        wakes.min().map(|wake| clock.time_of(wake.max(clock.now)))
    }

    /// Runs one wake, unless the creature's schedule has changed since it was booked.
    fn serve(&mut self, host: &mut dyn Host, wake: Wake) {
        let (now, schedule) = (self.shared.clock.now, self.roster.schedule_mut(wake.slot));
        if schedule.booked != wake.due {
            return;
        }
        if schedule.is_in_lull(now) {
            self.shared.counters.thinks += 1;
            schedule.think_of_nothing(now, &mut self.shared.dice);
            self.wheel.book(Wake { due: schedule.booked, ..wake });
        } else {
            self.take_turn(host, wake.slot, run_wake);
        }
    }

    /// Brings the data of the next creatures into the processor's cache, by reading it and doing nothing with it. In
    /// these tight loops the processor fetches many at once; in the turns it would wait for each.
    fn fetch_ahead(&self, host: &dyn Host) {
        let mut busy = [None; BATCH];
        let mut count = 0;
        for wake in self.due.iter().take(BATCH) {
            busy[count] = Some(wake.slot);
            count += usize::from(!self.roster.schedule(wake.slot).is_in_lull(self.shared.clock.now));
        }
        let creatures = || busy[..count].iter().filter_map(|&slot| self.roster.at(slot?));
        for it in creatures() {
            black_box((it.serial, it.position, it.next_scan, it.home, it.mode, it.pursuit.latest, it.speeds, it.map));
        }
        for it in creatures() {
            black_box(host.status(it.serial));
        }
        for it in creatures() {
            let Some(scene) = it.map.and_then(|map| host.world(map)).map(World::scene) else { continue };
            black_box((scene.mobile(it.serial), it.target.map(|target| scene.mobile(target))));
        }
    }

    /// Reports that the host has moved a mobile in any way: a step, a teleport, onto a map or off it. Call it after the
    /// change, and not for what the library did itself. Players wake the sectors round them, and creatures notice.
    pub fn moved(&mut self, host: &mut dyn Host, mobile: Serial) {
        self.read_clock(host);
        let status = host.status(mobile);
        let map = status.and_then(|status| status.map);
        if let Some(slot) = self.roster.slot(mobile) {
            self.take_turn(host, slot, |_| ());
        } else {
            let sector_on = |map| Some(Sector::of(map, mobile_on(host, Some(map), mobile)?.position.cell()));
            let sector = map.filter(|_| status.is_some_and(|status| status.is(Condition::PLAYER))).and_then(sector_on);
            self.place_player(host, mobile, sector);
        }
        if let Some(map) = map {
            self.spread_news_of_move(host, mobile, map);
        }
    }

    /// Reports a hostile act. Either party may be any mobile. Report every one: a chase without them ends after a minute.
    pub fn attacked(&mut self, host: &mut dyn Host, attacker: Serial, victim: Serial, hostility: Hostility) {
        self.read_clock(host);
        for (one, other) in [(attacker, victim), (victim, attacker)] {
            if let Some(creature) = self.roster.get_mut(one).filter(|creature| creature.target == Some(other)) {
                creature.last_hostility = self.shared.clock.now;
            }
        }
        let Some(slot) = self.roster.slot(victim) else { return };
        self.take_turn(host, slot, |turn| match turn.me.role {
            Role::Wild(mood) => wild::suffer_attack(turn, mood, attacker),
            Role::Pet(ref pet) => pet::suffer_attack(turn, pet.order, attacker, hostility),
            // Its next think finds the attack among the host's records.
            Role::Familiar(_) => {}
        });
    }

    /// Notes which sector a player is in, and wakes or puts to sleep the creatures for whom that makes a difference.
    pub(crate) fn place_player(&mut self, host: &mut dyn Host, player: Serial, sector: Option<Sector>) {
        for changed in self.shared.sectors.place_player(player, sector) {
            let Some(world) = host.world(changed.map) else { continue };
            let mut residents: Vec<_> = changed.mobiles(world.scene()).collect();
            residents.sort_unstable();
            for resident in residents {
                if let Some(slot) = self.roster.slot(resident) {
                    self.take_turn(host, slot, |turn| turn.look_for_players());
                }
            }
        }
    }

    /// Lets the creatures near a mobile notice that it has moved.
    fn spread_news_of_move(&mut self, host: &mut dyn Host, mover: Serial, map: MapId) {
        let Some(scene) = host.world(map).map(swb_runtime::World::scene) else { return };
        let Some(mobile) = scene.mobile(mover) else { return };
        let (now, is_exposed) = (self.shared.clock.now, Seen::if_exposed(mover, mobile).is_some());
        let mut startled = mem::take(&mut self.bystanders);
        scene.mobiles_within(mobile.position.cell(), self.shared.settings.notice_range).for_each(|(serial, _)| {
            // The host is asked first: most bystanders are not enemies, and their records then need not be read.
            let is_enemy = is_exposed && serial != mover && host.regard(serial, mover) != Regard::Neutral;
            let rescans = self.roster.rescans_on_movement(serial) && serial != mover;
            if (is_enemy || rescans)
                && let Some(creature) = self.roster.get_mut(serial)
            {
                if rescans {
                    creature.next_scan = Moment::LONG_AGO;
                }
                if is_enemy && notice_enemy(creature, host, mover, now) {
                    startled.push(serial);
                }
            }
        });
        for serial in startled.drain(..) {
            if let Some(slot) = self.roster.slot(serial) {
                self.take_turn(host, slot, |turn| turn.think_now());
            }
        }
        self.bystanders = startled;
    }
}

impl fmt::Debug for Creatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Creatures").field("counters", &self.shared.counters).finish_non_exhaustive()
    }
}

/// A creature that starts or wakes first thinks after a random delay of up to this, so that a whole sector does not
/// think in one tick.
const START_SPREAD: Millis = Millis(256);

/// Runs a creature's wake. What it is for follows from the schedule: a think if one is due, a step if not, and a
/// teleport home if the creature is asleep.
fn run_wake(turn: &mut Turn) {
    turn.schedule.booked = Moment::NEVER;
    if turn.me.map.is_none() {
        return;
    }
    if !turn.schedule.is_running() {
        wild::slip_home(turn);
    } else if turn.schedule.next_think <= turn.now {
        think(turn);
    } else {
        carry_on(turn);
    }
}

/// Lets a creature decide what to do, and sets the time of its next think.
fn think(turn: &mut Turn) {
    turn.shared.counters.thinks += 1;
    turn.schedule.must_think = false;
    familiar::mirror_caster(turn);
    decide(turn);
    familiar::mirror_caster(turn);

    // A pet that changed its own order in this think has asked for another at once. It gets only one such think in a
    // millisecond, so that a tick always ends.
    let thinks_again = turn.schedule.must_think && turn.schedule.last_think != turn.now;
    let period = turn.me.speeds.think_millis(turn.me.mode);
    let wait = match turn.me.mode {
        _ if thinks_again => Millis::ZERO,
        Mode::Passive => jittered(period, &mut turn.shared.dice),
        Mode::Active | Mode::Custom(_) => period,
    };
    let schedule = &mut *turn.schedule;
    (schedule.last_think, schedule.next_think) = (turn.now, turn.now + wait);
    (schedule.period, schedule.must_think) = (period, thinks_again);
}

/// Hands a think to the behaviour that suits the creature. Any approach under way ends unless the think renews it.
fn decide(turn: &mut Turn) {
    turn.me.pursuit.intent = None;
    drop_far_herding_point(turn);
    match turn.me.role {
        Role::Wild(mood) => wild::think(turn, mood),
        Role::Pet(ref pet) => pet::think(turn, pet.master, pet.order),
        Role::Familiar(bond) => familiar::think(turn, bond),
    }
}

/// Takes one more step of the approach under way, without deciding anything.
fn carry_on(turn: &mut Turn) {
    familiar::mirror_caster(turn);
    let Some(intent) = turn.me.pursuit.intent else { return };
    turn.shared.counters.move_wakes += 1;
    match intent.goal {
        // The target has hidden, died or left since the last think, so the creature must not step after it.
        Destination::Mobile(serial) if turn.me.target == Some(serial) && turn.quarry(serial).is_none() => {
            conclude(turn, Approach::Invalid);
        }
        Destination::Point(point) if turn.me.ties().herding_point == Some(point) => _ = go_where_herded(turn),
        _ => _ = act_on(turn, intent),
    }
}

/// Brings the schedule up to date at the end of a turn: puts the creature to sleep, wakes it, or moves its next think
/// forward. Returns the time of its next wake.
#[inline]
fn settle(turn: &mut Turn) -> Moment {
    if turn.me.map.is_none() {
        turn.schedule.stop();
        turn.me.pursuit.intent = None;
        return Moment::NEVER;
    }
    if should_sleep(turn) {
        if !turn.schedule.is_running() {
            return turn.schedule.booked;
        }
        turn.me.pursuit.intent = None;
        wild::return_to_bounds(turn);
        if should_sleep(turn) {
            turn.schedule.stop();
            return wild::time_to_slip_home(turn);
        }
    }

    let period = turn.me.speeds.think_millis(turn.me.mode);
    let schedule = &mut *turn.schedule;
    if !schedule.is_running() {
        schedule.next_think = turn.now + turn.shared.dice.up_to(START_SPREAD);
    } else if period < schedule.period {
        schedule.next_think = schedule.next_think.min((schedule.last_think + period).max(turn.now));
    }
    schedule.period = period;
    schedule.lull_ends = if schedule.must_think { Moment::LONG_AGO } else { wild::end_of_lull(turn.me, turn.now) };

    // It also wakes for the next step of an approach. But a step that was due and could not be taken waits for the next
    // think, or a frozen creature would wake in every tick.
    let is_step_pending = turn.me.next_step > turn.now || schedule.booked == turn.me.next_step;
    if turn.me.pursuit.intent.is_some() && is_step_pending {
        schedule.next_think.min(turn.me.next_step)
    } else {
        schedule.next_think
    }
}

/// Only wild creatures sleep, and only with no player near and no waypoints to walk.
fn should_sleep(turn: &Turn) -> bool {
    let me = &*turn.me;
    !(turn.schedule.is_watched || turn.schedule.must_think)
        && me.is_wild()
        && !me.profile.has(Quirks::ALWAYS_AWAKE)
        && me.ties().patrol.is_none()
}
