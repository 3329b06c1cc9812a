//! The rules of `docs/architecture.md` that the compiler does not hold.

use std::fs;
use std::path::Path;

/// Each of the library's modules may import only from the rows below its own.
const LAYERS: [&[&str]; 8] = [
    &["draw", "train"],
    &["analysis"],
    &["advice"],
    &["census", "search"],
    &["evaluate"],
    &["detect", "notation", "proof"],
    &["game"],
    &["runtime", "common"],
];

/// The path from `src` and the text of each source file, but for tests.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for entry in fs::read_dir(src.join(folder)).unwrap() {
        let path = folder.join(entry.unwrap().file_name());
        if path.file_stem().unwrap() == "tests" {
            continue;
        } else if src.join(&path).is_dir() {
            found.extend(sources(&path));
        } else if path.extension().unwrap() == "rs" {
            found.push((
                path.to_str().unwrap().replace('\\', "/"),
                fs::read_to_string(src.join(&path)).unwrap(),
            ));
        }
    }
    found
}

fn layer(path: &str) -> Option<(usize, &str)> {
    let module = path.split(|c: char| !c.is_alphabetic()).next().unwrap();
    Some((LAYERS.iter().position(|row| row.contains(&module))?, module))
}

#[test]
fn imports_point_one_way() {
    let mut imports = 0;
    for (path, text) in sources(Path::new("")) {
        if path == "lib.rs" || path.starts_with("bin/") {
            continue;
        }
        let own = layer(&path).unwrap_or_else(|| panic!("{path} has no layer"));
        let code = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        for import in code.flat_map(|line| line.split("crate::").skip(1)) {
            assert!(
                layer(import).is_some_and(|other| other == own || other.0 > own.0),
                "{path} imports {import}"
            );
            imports += 1;
        }
    }
    assert!(imports > 100);
}

#[test]
fn nothing_is_hidden_and_only_the_kernels_are_unsafe() {
    let kernels = [
        "census/lanes.rs",
        "detect/kernel/mod.rs",
        "evaluate/playing/sparse.rs",
        "evaluate/quantised.rs",
        "runtime/cpu.rs",
        "runtime/pages.rs",
    ];
    for (path, text) in sources(Path::new("")) {
        assert!(
            !text.contains("doc(hidden)") && !text.contains("dead_code"),
            "{path}"
        );
        assert_eq!(
            text.contains("allow(unsafe_code)"),
            kernels.contains(&&*path),
            "{path}"
        );
        let is_library = !path.starts_with("bin/");
        assert!(
            !is_library || !text.contains("clap") && !text.contains("std::time::Instant"),
            "{path}"
        );
    }
}

#[test]
fn the_checker_takes_only_names_from_the_rest() {
    for (path, text) in sources(Path::new("proof")) {
        for import in text
            .lines()
            .filter_map(|line| line.strip_prefix("use crate::"))
        {
            let mut words = import
                .split(|c: char| !c.is_alphabetic())
                .filter(|word| !word.is_empty());
            assert!(
                words.all(|word| ["game", "Game", "Mark", "Outcome", "Player"].contains(&word)),
                "{path}: {import}"
            );
        }
    }
}
