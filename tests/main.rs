//! Every file here is a module of this one program, which builds in half the time of one for each.

mod advice;
mod analysis;
mod answers;
mod book;
mod checkpoint;
mod common;
mod count;
mod count_command;
mod detect;
mod engine;
mod files;
mod game_counts;
mod label;
mod label_forms;
mod layout;
mod list;
mod manual;
mod moves;
mod notation;
mod opponent;
mod output;
mod pictures;
mod play;
mod position;
mod proofs;
mod puzzle;
mod renju;
mod rules;
mod sample;
mod shards;
mod support;
mod traits;

#[test]
fn every_file_of_tests_is_listed_here() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if let Some(module) = name.strip_suffix(".rs").filter(|&module| module != "main") {
            assert!(
                include_str!("main.rs").contains(&format!("\nmod {module};")),
                "{name}"
            );
        }
    }
}
