//! Each pruning rule saves work, and changes no answer.

use super::pruning::Rule;
use super::*;
use crate::train::savings::{RULES, Workload};

#[test]
fn no_answer_depends_on_a_rule() {
    let mut rng = Rng::with_seed(5);
    let games = [game(4, 4, 3), game(5, 5, 4), game(6, 6, 4), game(7, 7, 5)];
    for game in games.into_iter().chain(rule_sets(game(3, 4, 3))) {
        let without = |rules: &[Rule]| Search::complete(game, MEMORY, Pruning::without(rules));
        let mut searches = Vec::from(RULES.map(|rule| without(&[rule])));
        searches.extend([without(&[]), without(&RULES)]);
        // A rule may hide another's fault, so mixtures are tried too.
        for _ in 0..8 {
            let rules: Vec<_> = RULES.into_iter().filter(|_| rng.bool()).collect();
            searches.push(without(&rules));
        }
        for _ in 0..25 {
            check(&searches, &sample(game, rng.usize(8..=12), &mut rng));
        }
    }
}

#[test]
fn every_rule_fires() {
    let savings = Workload::without_gravity().map(|workload| workload.savings(&RULES, 2));
    for (at, rule) in RULES.iter().enumerate() {
        assert!(savings.iter().any(|savings| savings[at] > 1.0), "{rule:?}");
    }
}

#[test]
fn node_counts_on_one_thread_are_pinned() {
    // The last takes the trees, whose counts are pinned beside them.
    let [narrow @ .., _] = Workload::without_gravity();
    let nodes = narrow.map(|workload| workload.nodes());
    assert_eq!(nodes, [3319, 10_298, 1, 30_391, 58_460]);
}

#[test]
fn node_counts_under_the_other_rules_are_pinned() {
    let nodes = |game: Game| {
        let search = Search::new(game, &one_thread().with_memory(MEMORY));
        search.evaluate(&Position::new(game), &one_thread().start());
        search.nodes()
    };
    let maker_breaker = |game: Game| {
        let monotone = Monotone::of(game).unwrap();
        let start = Position::new(game);
        let mut task = maker_breaker::task(monotone, &start, &one_thread());
        task.run(&one_thread().start(), None);
        task.nodes()
    };
    let found = [
        nodes(game(4, 4, 3).with_exact(true)),
        nodes(game(4, 4, 3).with_misere(true).with_gravity(true)),
        nodes(game(6, 5, 4)),
        nodes(game(4, 7, 4)),
        nodes(game(3, 17, 3).with_gravity(true)),
        maker_breaker(game(5, 5, 4)),
        maker_breaker(game(7, 7, 5)),
    ];
    assert_eq!(found, [54, 1319, 13_346, 17_927, 488, 12, 10_092]);
}
