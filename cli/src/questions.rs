//! Queries, from the arguments or a line at a time from standard input.

use std::{fmt::Display, io, str::FromStr};

use anyhow::{Context, Result, anyhow, bail};
use swb_files::Lines;
use swb_shard::{Cell, Goal, MapFiles, Mover, Position, Query, Request, World, json::Place};
use swb_view::report::{USUAL_MOVER, goal_fault, start_fault};

use crate::console::{Console, Status, note, printable};

/// In place of a height, it stands for the lowest place to stand.
const LOWEST: &str = "_";

/// A batch checks its files each time that it has so many bytes of answers to print.
const BYTES_BETWEEN_CHECKS: usize = 8192;

/// A batch says what is wrong with so many starts and goals, and then keeps quiet.
const MAX_FAULTS_TOLD: usize = 10;

/// The words of one query.
pub struct Words<'a> {
    rest: &'a [&'a str],
    /// How such a query is written.
    form: &'static str,
    /// In a batch, a line that lacks a number is more likely a slip than a wish.
    may_omit_heights: bool,
}

/// How one sort of query is written, and how it is read.
pub struct Form<Q>(pub &'static str, pub fn(&mut Words<'_>) -> Result<Q>);

impl<Q> Form<Q> {
    /// A query from the command line.
    pub fn read_arguments(&self, words: &[String]) -> Result<Q> {
        self.read(&words.join(" "), true)
    }

    fn read(&self, text: &str, may_omit_heights: bool) -> Result<Q> {
        let (&Self(form, parse), all) = (self, text.split_whitespace().collect::<Vec<_>>());
        let mut words = Words { rest: &all, form, may_omit_heights };
        let question = parse(&mut words)?;
        match words.rest {
            [] => Ok(question),
            [extra, ..] => bail!("{extra:.40} is one word too many; write {form}"),
        }
    }
}

impl Words<'_> {
    fn word(&mut self, name: &str) -> Result<&str> {
        self.rest.split_off_first().copied().ok_or_else(|| anyhow!("{name} is missing; write {}", self.form))
    }

    pub fn next<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<T> {
        self.word(name)?.parse().map_err(|error| anyhow!("{error}"))
    }

    fn number<T: FromStr + Display>(&mut self, name: &str, least: &T, most: &T) -> Result<T> {
        let (form, word) = (self.form, self.word(name)?);
        word.parse()
            .map_err(|_| anyhow!("{name} is \"{word:.40}\", not a whole number from {least} to {most}; write {form}"))
    }

    pub fn cell(&mut self) -> Result<Cell> {
        Ok(Cell::new(self.number("X", &i32::MIN, &i32::MAX)?, self.number("Y", &i32::MIN, &i32::MAX)?))
    }

    /// `None` for the lowest place to stand.
    pub fn height(&mut self) -> Result<Option<i16>> {
        if let [LOWEST, rest @ ..] = self.rest {
            self.rest = rest;
            return Ok(None);
        }
        self.number("Z", &i16::MIN, &i16::MAX).map(Some)
    }

    /// So many places, each with its height, or all without.
    pub fn places<const N: usize>(&mut self) -> Result<[Place; N]> {
        let has_heights = !(self.may_omit_heights && self.count_numbers() == 2 * N);
        let mut places = [Place { cell: Cell::default(), z: None }; N];
        for place in &mut places {
            *place = Place { cell: self.cell()?, z: if has_heights { self.height()? } else { None } };
        }
        Ok(places)
    }

    /// How many of the next words are meant as coordinates.
    pub fn count_numbers(&self) -> usize {
        let is_number = |word: &&&str| word.starts_with(|first: char| "-+_".contains(first) || first.is_ascii_digit());
        self.rest.iter().take_while(is_number).count()
    }

    pub fn mover(&mut self) -> Result<Mover> {
        if self.rest.is_empty() { Ok(USUAL_MOVER) } else { self.next("MOVER") }
    }
}

/// One query, or a batch of them.
pub enum Questions<Q> {
    One(Q),
    Batch(Form<Q>),
}

impl<Q> Questions<Q> {
    pub fn new(form: Form<Q>, words: &[String], batch: bool) -> Result<Self> {
        if batch { Ok(Self::Batch(form)) } else { form.read_arguments(words).map(Self::One) }
    }

    /// Prints a line for each. A batch stops at its first bad line, so that answers never slip out of step.
    ///
    /// No answer is printed once the `files` that it comes from are seen to have changed.
    pub fn answer(
        self,
        files: Option<&MapFiles>,
        console: &mut Console,
        mut answer: impl FnMut(Q) -> Result<String>,
    ) -> Result<Status> {
        let mut held = String::new();
        let result = match self {
            Self::One(question) => answer(question).map(|line| held = printable(line) + "\n"),
            Self::Batch(form) => answer_batch(files, &mut held, console, &mut |line| answer(form.read(line, false)?)),
        };
        files.map(MapFiles::check_unchanged).transpose()?;
        console.raw(held.as_bytes());
        result.map(|()| Status::Success)
    }
}

/// Leaves in `held` the answers that it has not printed.
fn answer_batch(
    files: Option<&MapFiles>,
    held: &mut String,
    console: &mut Console,
    answer: &mut dyn FnMut(&str) -> Result<String>,
) -> Result<()> {
    let mut lines = Lines::new(io::stdin()).context("standard input")?;
    while !console.has_failed() {
        let number = lines.number() + 1;
        let place = || format!("standard input, line {number}");
        let Some(line) = lines.read().with_context(place)? else { break };
        let query = line.split('#').next().unwrap_or_default();
        if !query.is_empty() {
            *held += &printable(answer(query).with_context(place)?);
            held.push('\n');
        }
        // A program that waits for each answer before it asks again must get it.
        if !lines.has_line_ready() || held.len() >= BYTES_BETWEEN_CHECKS {
            files.map(MapFiles::check_sizes_and_times).transpose()?;
            console.raw(held.as_bytes());
            console.flush();
            held.clear();
        }
    }
    Ok(())
}

/// With no height given and no place to stand, the ground's level is taken, so that a batch still gets its answer.
pub fn position(world: &World, query: &mut Query, place: Place, mover: Mover) -> Position {
    place
        .position(world, query, mover)
        .unwrap_or_else(|| place.cell.at(query.column(world, place.cell).ground.mid.into()))
}

// What `swb route` and `swb reach` are asked.
#[derive(clap::Args)]
pub struct JourneyArgs {
    /// X Y Z of the start, then of the goal, and perhaps MOVER
    #[arg(value_name = "QUERY")]
    words: Vec<String>,
    /// Read one query a line from standard input
    #[arg(long, conflicts_with = "words")]
    pub batch: bool,
    /// End anywhere within this range of the goal, on its floor
    #[arg(long, value_name = "N", default_value_t = 0)]
    within: u32,
    #[arg(skip)]
    faults_told: std::cell::Cell<usize>,
}

type Journey = ([Place; 2], Mover);

impl JourneyArgs {
    pub fn questions(&self) -> Result<Questions<Journey>> {
        let form = Form("X Y Z X Y Z [MOVER]", |words| Ok((words.places()?, words.mover()?)));
        Questions::new(form, &self.words, self.batch)
    }

    pub fn request(&self, world: &World, query: &mut Query, (ends, mover): Journey) -> Request {
        let [start, goal] = ends.map(|place| position(world, query, place, mover));
        Request::fast(start, Goal::within(goal, self.within), mover)
    }

    /// Says on standard error what is wrong with the start and the goal, and gives it too, `for_json`.
    pub fn tell_faults(
        &self,
        world: &World,
        query: &mut Query,
        request: &Request,
        has_route: bool,
        for_json: bool,
    ) -> Vec<String> {
        let is_told = !self.batch || (!has_route && self.faults_told.get() < MAX_FAULTS_TOLD);
        if !(is_told || for_json) {
            return Vec::new();
        }
        let start = start_fault(world, query, request.start, request.mover);
        let goal = if has_route { None } else { goal_fault(world, query, request.goal, request.mover) };
        let faults: Vec<_> = start.into_iter().chain(goal).collect();
        if is_told {
            self.faults_told.update(|told| told + faults.len());
            faults.iter().for_each(note);
        }
        faults
    }
}
