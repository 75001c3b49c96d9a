//! Queries, from the arguments or a line at a time from standard input.

use std::{fmt::Display, io, str::FromStr};

use anyhow::{Context, Result, anyhow, bail};
use swb_rules::{Cell, Mover, Position};

use crate::{Status, console::Console, lines::Lines};

/// The words of one query.
pub struct Words<'a> {
    rest: &'a [&'a str],
    /// How such a query is written.
    form: &'static str,
}

pub trait Question: Sized {
    const FORM: &'static str;

    fn parse(words: &mut Words<'_>) -> Result<Self>;

    fn from_words(words: &[impl AsRef<str>]) -> Result<Self> {
        let all: Vec<&str> = words.iter().flat_map(|word| word.as_ref().split_whitespace()).collect();
        let mut words = Words { rest: &all, form: Self::FORM };
        let question = Self::parse(&mut words)?;
        match words.rest {
            [] => Ok(question),
            [extra, ..] => bail!("{extra:.40} is one word too many; write {}", Self::FORM),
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

    pub fn height(&mut self) -> Result<i16> {
        self.number("Z", &i16::MIN, &i16::MAX)
    }

    pub fn position(&mut self) -> Result<Position> {
        Ok(self.cell()?.at(self.height()?))
    }

    pub fn is_at_number(&self) -> bool {
        self.rest.first().is_some_and(|word| word.starts_with(|first: char| first == '-' || first.is_ascii_digit()))
    }

    pub fn mover(&mut self) -> Result<Mover> {
        if self.rest.is_empty() { Ok(Mover::default()) } else { self.next("MOVER") }
    }
}

/// One query, or a batch of them.
pub enum Questions<Q> {
    One(Q),
    Batch,
}

impl<Q: Question> Questions<Q> {
    pub fn new(words: &[String], batch: bool) -> Result<Self> {
        if batch { Ok(Self::Batch) } else { Q::from_words(words).map(Self::One) }
    }

    /// Prints a line for each. A batch stops at its first bad line, so that answers never slip out of step.
    pub fn answer(self, console: &mut Console, mut answer: impl FnMut(Q) -> Result<String>) -> Result<Status> {
        if let Self::One(question) = self {
            console.line(answer(question)?);
            return Ok(Status::Success);
        }
        let mut lines = Lines::new(io::stdin()).context("standard input")?;
        while !console.has_failed() {
            let read = lines.read();
            let place = || format!("standard input, line {}", lines.number);
            let Some(line) = read.with_context(place)? else { break };
            let query = line.split('#').next().unwrap_or_default();
            if !query.is_empty() {
                console.line(Q::from_words(&[query]).and_then(&mut answer).with_context(place)?);
            }
            // A program that waits for each answer before it asks again must get it.
            if !lines.has_line_ready() {
                console.flush();
            }
        }
        Ok(Status::Success)
    }
}
