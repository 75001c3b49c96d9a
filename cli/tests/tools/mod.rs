//! The commands that ask about a world or draw it, run as a user would.

mod answers;
mod pictures;
mod queries;
mod reach;
mod replay;
