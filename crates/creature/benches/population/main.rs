//! What a population of creatures costs on the `mosaic` world.
//!
//! `cargo bench -p swb-creature [-- FOLDER]`, where the folder holds `mosaic` unpacked. Without one, the archive in
//! `../shared/worlds` is unpacked first.

mod shard;

use std::{
    env,
    io::Cursor,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    time::{Duration, Instant},
};

use shard::{CREATURES_IN_DISTRICT, Run, districts};
use swb_client::{Client, ClientOptions, MapDefinition};
use swb_rules::MapId;
use swb_runtime::{Bake, Query, World};

const TICK_MS: i64 = 8;
const WARM_UP_SECONDS: i64 = 30;
const SAVE_PAUSE_MS: i64 = 5000;

/// The populations take turns, so that a busy spell of the machine falls on both.
const ROUNDS: usize = 5;
const ROUND_SECONDS: i64 = 20;

fn main() {
    let unpacked = tempfile::tempdir().unwrap();
    let folder = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let new_world = open(folder.map_or_else(|| unpack(unpacked.path()), PathBuf::from));
    let districts = districts(&new_world(), 100_000 / CREATURES_IN_DISTRICT);
    let tenth: Vec<_> = districts.iter().copied().step_by(10).collect();
    println!("One thread, a tick every {TICK_MS} ms, default settings. Times include the host's own work.");
    println!("The cache's limit is the default for 10,000 creatures, and ten times that for 100,000.");

    let mut runs = [&tenth, &districts].map(|districts| Run::new(new_world(), districts));
    *runs[1].creatures.query_mut() = Query::with_cache_limit(10 * Query::DEFAULT_CACHE_LIMIT);
    let cold = runs.each_mut().map(|run| ticks(run, WARM_UP_SECONDS));
    let before = runs.each_ref().map(|run| run.creatures.counters());
    let rounds = [(); ROUNDS].map(|()| runs.each_mut().map(|run| ticks(run, ROUND_SECONDS)));

    let mut medians = Vec::new();
    for (number, run) in runs.iter_mut().enumerate() {
        let mut shares = rounds.each_ref().map(|round| share_of_core(&round[number]));
        shares.sort_by(f64::total_cmp);
        let (least, median, most) = (shares[0], shares[ROUNDS / 2], shares[ROUNDS - 1]);
        medians.push(median);
        let (total, awake, chasing) = run.census();
        println!("\n{total} creatures: {awake} awake and {chasing} chasing at the end");
        println!(
            "  share of one core    {median:.2}% (median of {ROUNDS} x {ROUND_SECONDS} s; {least:.2}% to {most:.2}%)"
        );
        report_work(run, before[number]);
        report_ticks("warm ticks", rounds.iter().flat_map(|round| &round[number]).copied().collect());
        report_ticks("from cold caches", cold[number].clone());
        run.pause(SAVE_PAUSE_MS);
        report_ticks("after a 5 s save", ticks(run, 5));

        run.send_players_away();
        ticks(run, 2);
        let thinks = run.creatures.counters().thinks;
        let share = share_of_core(&ticks(run, ROUND_SECONDS));
        println!("  all asleep           {share:.4}% of one core, {} thinks", run.creatures.counters().thinks - thinks);
    }
    println!("\nTen times the creatures cost {:.1} times as much.", medians[1] / medians[0]);

    drop(runs);
    let mut starved = Run::new(new_world(), &districts);
    ticks(&mut starved, 5);
    println!("With only the default cache, 100,000 take {:.0}% of one core.", share_of_core(&ticks(&mut starved, 10)));
}

fn unpack(into: &Path) -> PathBuf {
    let archive = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/worlds/mosaic.tar.xz");
    let status = Command::new("tar").arg("-xf").arg(&archive).current_dir(into).status();
    assert!(status.is_ok_and(|status| status.success()), "cannot unpack {}", archive.display());
    into.join("mosaic")
}

/// Bakes the map, and returns a maker of empty worlds on it.
fn open(folder: PathBuf) -> impl Fn() -> World {
    let client =
        Client::open(&[folder], ClientOptions::default(), &mut Vec::new()).unwrap_or_else(|error| panic!("{error}"));
    let map = Arc::new(
        client
            .map(&MapDefinition::new(MapId(1)).with_size(swb_rules::MapSize::new(7168, 4096)), &mut Vec::new())
            .unwrap(),
    );
    let mut file = Cursor::new(Vec::new());
    swb_bake::bake(&*map, map.identity(), swb_bake::BakeOptions::default(), &mut file, &|_| ()).unwrap();
    move || {
        let mut world = World::new(map.clone(), map.identity().clone());
        world.set_bake(Bake::from_bytes(file.get_ref().clone()).unwrap()).unwrap();
        world
    }
}

/// Runs for some seconds of the shard's time, and returns how long each tick took.
fn ticks(run: &mut Run, seconds: i64) -> Vec<Duration> {
    let tick = |_| {
        let start = Instant::now();
        run.tick(TICK_MS);
        start.elapsed()
    };
    (0..seconds * 1000 / TICK_MS).map(tick).collect()
}

fn share_of_core(ticks: &[Duration]) -> f64 {
    100.0 * ticks.iter().sum::<Duration>().as_secs_f64() / (ticks.len() as f64 * TICK_MS as f64 / 1000.0)
}

fn report_work(run: &mut Run, before: swb_creature::Counters) {
    let (after, seconds) = (run.creatures.counters(), ROUNDS as u64 * ROUND_SECONDS as u64);
    let rates = [
        ("thinks", after.thinks - before.thinks),
        ("move wakes", after.move_wakes - before.move_wakes),
        ("steps", after.steps - before.steps),
        ("scans", after.scans - before.scans),
        ("searches", after.searches - before.searches),
        ("put off", after.searches_put_off - before.searches_put_off),
        ("expansions", after.expansions - before.expansions),
    ];
    println!("  each second          {}", rates.map(|(name, count)| format!("{} {name}", count / seconds)).join(", "));
    let query = run.creatures.query_mut();
    let (megabytes, evictions) = (query.cache_bytes() as f64 / 1e6, query.counters().cache.evictions);
    println!("  cache                {megabytes:.1} MB, {evictions} evictions");
}

fn report_ticks(title: &str, mut ticks: Vec<Duration>) {
    ticks.sort();
    let milliseconds = |tick: &Duration| format!("{:.2}", tick.as_secs_f64() * 1000.0);
    let [median, p99] = [50, 99].map(|percent| milliseconds(&ticks[ticks.len() * percent / 100]));
    let slowest: Vec<_> = ticks.iter().rev().take(3).map(milliseconds).collect();
    println!("  {title:<20} median {median} ms, 99th percentile {p99} ms, slowest {} ms", slowest.join(", "));
}
