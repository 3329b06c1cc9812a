//! Each pruning rule saves nodes and changes no answer.

use super::agreement::check_every_position;
use super::*;
use crate::search::gravity::follow_up::FollowUp;
use crate::train::savings::{GRAVITY_RULES, Workload};

#[test]
fn no_answer_depends_on_a_rule() {
    for rule in GRAVITY_RULES {
        check_every_position(game(3, 4, 3), &one_thread(), Some(rule));
        check_every_position(game(4, 3, 3), &one_thread(), Some(rule));
    }
}

#[test]
fn every_rule_fires() {
    let middle_games = Workload::connect4_openings(60, 21).savings(&GRAVITY_RULES, 2);
    let symmetric = Workload::empty_board(game(4, 5, 4)).with_plies(true);
    for (rule, mut saving) in GRAVITY_RULES.into_iter().zip(middle_games) {
        if rule == Rule::Symmetry {
            saving = symmetric.savings(&[rule], 2)[0];
        }
        assert!(saving > 1.0, "{rule:?}: {saving}");
    }
}

/// ```text
/// X . . .
/// X . . .      X could have all of this row,
/// O O . .      but O is sure of this one first.
/// X O . .
/// ```
#[test]
fn follow_up_play_wins_in_spite_of_a_line_above_its_own() {
    let position = dropped(game(4, 4, 4), "111212");
    let layout = Columns::<u64>::new(position.game());
    let [leader, follower] = Player::BOTH.map(|player| layout.stones(&position, player));
    let follow_up = FollowUp {
        leader,
        follower,
        playable: layout.playable(leader | follower),
        threats: 0,
        odd: false,
    };
    assert!(follow_up.floor(&layout) > 0);
    assert_eq!(minimax(&position, &mut Truths::default()).0, Outcome::B);
}

#[test]
fn node_counts_on_one_thread_are_pinned() {
    let nodes = |position: Position| {
        let engine = build(position.game(), &one_thread(), None);
        engine.evaluate(&position, &one_thread().start());
        engine.nodes()
    };
    let found = SOLVED.map(|(columns, ..)| nodes(dropped(Game::CONNECT4, columns)));
    assert_eq!(found, [35_014, 19_711, 53_533]);
    assert_eq!(nodes(Position::new(game(5, 5, 4))), 82_295);
    // This one is long enough to ask the network.
    assert_eq!(nodes(Position::new(game(7, 5, 4))), 902_193);
}
