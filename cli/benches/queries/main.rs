//! Times lookups, steps, sight and routes on the reference cases, beside the plain rule and a peer in the same run.
//!
//! `cargo bench -p swb --bench queries`; add `-- runtime`, `-- routes` or `-- graph` for a part.

mod graph;
#[path = "../../tests/reference/mod.rs"]
mod reference;
mod routes;
mod runtime;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, part) in [("runtime", runtime::report as fn()), ("routes", routes::report), ("graph", graph::report)] {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            part();
        }
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// The median of the seconds that `measure` gives, over a third of a second and at least five runs.
fn typical(mut measure: impl FnMut() -> f64) -> f64 {
    let (started, mut times) = (Instant::now(), Vec::new());
    while times.len() < 5 || started.elapsed() < Duration::from_millis(330) {
        times.push(measure());
    }
    median(times)
}
