//! `list --sample` is uniform and repeatable, and never spins.
#![cfg(feature = "cli")]

use std::collections::HashMap;

use crate::support::command::{Run, run};

fn list(args: &str) -> Run {
    run(&[&["list"], &args.split(' ').collect::<Vec<_>>()[..]].concat())
}

/// Pearson's test of `drawn` against the chances of each key, at five standard deviations.
#[track_caller]
fn assert_fits<'a>(drawn: impl Iterator<Item = &'a str>, weights: &HashMap<&str, f64>, case: &str) {
    let mut seen: HashMap<_, _> = weights.keys().map(|&key| (key, 0.0)).collect();
    for key in drawn {
        *seen
            .get_mut(key)
            .unwrap_or_else(|| panic!("{case}: {key} does not match")) += 1.0;
    }
    let scale = seen.values().sum::<f64>() / weights.values().sum::<f64>();
    let misfit =
        |(key, weight): (&&str, &f64)| (seen[key] - weight * scale).powi(2) / (weight * scale);
    let (chi_squared, freedom) = (
        weights.iter().map(misfit).sum::<f64>(),
        weights.len() as f64 - 1.0,
    );
    let spread = 5.0 * (2.0 * freedom).sqrt();
    assert!(
        (chi_squared - freedom).abs() < spread,
        "{case}: {chi_squared} on {freedom}"
    );
}

#[test]
fn every_match_is_equally_likely() {
    let cases = [
        "positions",
        "positions --unique",
        "positions --gravity",
        "positions --status draw",
        "positions --game 2,2,2",
        "positions --game 3,4,3 --gravity --misere --from [[2,1]] --status a,winnable",
        "positions --game 9,9,3 --ply 0-2 --unique",
        "games --game 3,3,2",
        "games --game 3,3,2 --unique --from [[1,1]]",
        "games --gravity",
        "games --game 3,4,3 --gravity --from [[2,0],[1,0],[2,3]] --ply 6-9",
        "games --ply 5-6 --status b --unique",
    ];
    for case in cases {
        let all = list(case).answer();
        let weights: HashMap<_, _> = all.lines().map(|line| (line, 1.0)).collect();
        let drawn = list(&format!(
            "{case} --sample {} --seed 7",
            10 * weights.len().max(100)
        ))
        .answer();
        assert_fits(drawn.lines(), &weights, case);
    }
}

#[test]
fn a_large_boards_results_come_in_their_true_shares() {
    let drawn = list("games --game 5,5,5 --sample 20000").answer();
    // OEIS A061527 to A061529.
    let weights = HashMap::from([("A", 1.785_076), ("B", 1.013_670), ("Draw", 9.325_207)]);
    assert_fits(
        drawn.lines().map(|line| line.split_once('\t').unwrap().1),
        &weights,
        "5,5,5",
    );
}

#[test]
fn a_seed_always_gives_the_same_sample() {
    let sample = |seed| list(&format!("positions --game 5,5,4 --sample 2 --seed {seed}")).answer();
    // Users publish seeds, so a change to these rows breaks a promise.
    let pinned = [
        "OXXXO/...X./OXX.O/O.OOO/XXX.O",
        "OXOOO/..XXO/X.XX./XO..O/OXOXX",
    ];
    assert_eq!(
        sample(1),
        pinned
            .map(|board| format!("{board}\tPending (winnable)\n"))
            .concat()
    );
    assert_ne!(sample(1), sample(2));
    assert!(
        list("positions --game 5,5,4 --sample 50 --seed 1")
            .answer()
            .starts_with(&sample(1))
    );
}

#[test]
fn a_filter_that_nothing_matches_is_refused() {
    let cases = [
        "games --status winnable",
        "games --game gomoku --ply 8",
        "games --game 3,3,2 --status draw",
        "positions --game 5,5,4 --ply 26",
        "positions --game 5,5,4 --status b --ply 11",
        "positions --game 5,5,4 --status dead-draw --ply 5",
    ];
    for case in cases {
        let refused = list(&format!("{case} --sample 1"));
        assert_eq!((refused.code, &*refused.stdout), (1, ""), "{case}");
        assert!(refused.stderr.contains("nothing matches"), "{refused:?}");
    }
}

#[test]
fn matches_too_rare_to_draw_stop_at_a_limit() {
    let stopped = list("games --game 20,20,3 --ply 300 --sample 1 --time-limit 0.1");
    assert_eq!((stopped.code, &*stopped.stdout), (3, ""));
}

#[test]
#[ignore = "is slow; `.ci/run` runs it by itself"]
fn without_a_time_limit_the_search_for_matches_still_ends() {
    // Four of the 5,200,300 full boards of 5,5,3 are draws, which is just within reach.
    let rare = list("games --game 5,5,3 --status draw --sample 1");
    assert!(
        rare.code == 0 && rare.stdout.ends_with("\tDraw\n"),
        "{rare:?}"
    );
    let stopped = list("games --game 7,7,3 --status draw --sample 1");
    assert_eq!((stopped.code, &*stopped.stdout), (3, ""));
    assert!(stopped.stderr.contains("no match came up"), "{stopped:?}");
}
