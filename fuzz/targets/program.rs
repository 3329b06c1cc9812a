//! The part of the command line that reads data sets. A binary cannot be a dependency.
#![allow(dead_code, unused_imports)]

#[path = "../../src/bin/inarow/records/mod.rs"]
mod records;
#[path = "../../src/bin/inarow/schedule.rs"]
mod schedule;
#[path = "../../src/bin/inarow/text.rs"]
mod text;
#[path = "../../src/bin/inarow/show"]
mod show {
    pub(crate) mod words;
}

pub fn position(bytes: &[u8]) {
    records::fuzz::position(bytes);
}

pub fn data_set(bytes: &[u8]) {
    records::fuzz::data_set(bytes);
}
