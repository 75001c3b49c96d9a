//! A bar on a terminal, and plain lines elsewhere.

use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

use crate::console::{note, printable};

/// Smaller jobs are over before a line of progress would be read.
const LEAST_CHUNKS_FOR_QUARTERS: u64 = 20_000;

pub struct Progress {
    bar: ProgressBar,
    label: String,
    total: u64,
    done: AtomicU64,
}

impl Progress {
    /// The `unit` is a bake's chunks, or things of about their size.
    pub fn start(unit: &str, label: &str, total: u64) -> Self {
        let style = ProgressStyle::with_template(&format!("{{prefix}} [{{bar:30}}] {{pos}}/{{len}} {unit}"));
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::new(total).with_style(style).with_prefix(printable(label));
        if bar.is_hidden() {
            note(format_args!("{label}: {total} {unit}"));
        }
        Self { bar, label: label.into(), total, done: AtomicU64::new(0) }
    }

    /// So many more are done.
    pub fn advance(&self, chunks: u64) {
        self.show(self.done.fetch_add(chunks, Ordering::Relaxed), chunks);
    }

    /// So many are done in all. Reports may come out of order.
    pub fn reach(&self, done: u64) {
        let before = self.done.fetch_max(done, Ordering::Relaxed);
        self.show(before, done.saturating_sub(before));
    }

    fn show(&self, before: u64, chunks: u64) {
        if !self.bar.is_hidden() {
            return self.bar.inc(chunks);
        }
        let quarter = |done: u64| done * 4 / self.total.max(1);
        if self.total >= LEAST_CHUNKS_FOR_QUARTERS && quarter(before + chunks) > quarter(before) {
            note(format_args!("{}: {}%", self.label, quarter(before + chunks) * 25));
        }
    }
}

impl Drop for Progress {
    /// Leaves the bar where the work ended, which after a success is its total.
    fn drop(&mut self) {
        self.bar.abandon();
        if !self.bar.is_hidden() {
            note("");
        }
    }
}
