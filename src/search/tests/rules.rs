//! Each pruning rule saves work, and changes no answer.

use super::pruning::Rule;
use super::*;

#[test]
fn no_answer_depends_on_a_rule() {
    let mut rng = Rng::with_seed(5);
    let games = [game(4, 4, 3), game(5, 5, 4), game(6, 6, 4), game(7, 7, 5)];
    for game in games.into_iter().chain(rule_sets(game(3, 4, 3))) {
        let without = |rules: &[Rule]| Search::general(game, MEMORY, Pruning::without(rules));
        let mut searches = Vec::from(Rule::ALL.map(|rule| without(&[rule])));
        searches.extend([without(&[]), without(&Rule::ALL)]);
        // A rule may hide another's fault, so mixtures are tried too.
        for _ in 0..8 {
            let rules: Vec<_> = Rule::ALL.into_iter().filter(|_| rng.bool()).collect();
            searches.push(without(&rules));
        }
        for _ in 0..25 {
            check(&searches, &sample(game, rng.usize(8..=12), &mut rng));
        }
    }
}
