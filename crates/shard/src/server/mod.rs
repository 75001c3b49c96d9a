//! All that is particular to one server, ModernUO: where its files lie, what they mean, and what it has built in.

pub mod layout;
