//! Opening books hold what the search finds, and nothing else.

use crate::support;
use std::time::Duration;

use inarow::{Book, BookError, Game, Limits, List, Outcome, Position, Solver};

#[test]
fn a_book_is_right_whole_and_the_same_however_it_was_built() {
    for game in support::rule_sets(3, 5, 4)
        .into_iter()
        .filter(|game| game.gravity())
    {
        let build = |depths: &[usize], threads| {
            let mut book = Book::new(game).unwrap();
            for &depth in depths {
                book = Book::from_bytes(&book.to_bytes()).unwrap();
                Solver::new(Limits::default().with_threads(threads))
                    .extend(&mut book, depth, |_| {})
                    .unwrap();
            }
            book
        };
        let (book, truths) = (build(&[5], 2), support::plain::all_positions(game));
        assert_eq!(book, build(&[3, 5], 1));
        assert!(book.iter().count() > 100);
        let solver = Solver::default().with_book(book.clone());
        for (plain, truth) in truths.iter().filter(|(plain, _)| plain.ply() <= 6) {
            let found = solver.evaluate(&plain.position());
            assert_eq!(
                (found.value, found.plies),
                (Some(truth.value), Some(truth.plies))
            );
        }
        let bytes = book.to_bytes();
        assert!(
            (0..bytes.len()).all(|end| Book::from_bytes(&bytes[..end]) == Err(BookError::Damaged))
        );
    }
    assert_eq!(
        Book::from_bytes(b"{\"book_version\":2}\n"),
        Err(BookError::Version(2))
    );
    assert_eq!(Book::new(Game::TICTACTOE), Err(BookError::NoGravity));
}

#[test]
fn connect_four_s_values_by_ply_are_the_published_ones() {
    let (solver, root) = (Solver::default(), Position::new(Game::CONNECT4));
    let mut counts = [[0; 3]; 9];
    for entry in List::positions(root)
        .with_plies(0..=8)
        .entries(&Limits::default())
        .unwrap()
    {
        let position = entry.unwrap().position;
        counts[position.ply()][solver.value(&position).unwrap() as usize] += 1;
    }
    assert_eq!(
        counts.map(|ply| ply[Outcome::A as usize]),
        [1, 1, 27, 35, 690, 1080, 10889, 17507, 124624]
    );
    assert_eq!(
        counts.map(|ply| ply[Outcome::Draw as usize]),
        [0, 2, 12, 58, 200, 697, 1943, 5944, 14676]
    );
}

#[test]
fn solve_never_looks_in_the_book() {
    let (hurried, root) = (
        Solver::new(Limits::default().with_time(Duration::ZERO)),
        Position::new(Game::CONNECT4),
    );
    assert_eq!(hurried.evaluate(&root).plies, Some(41));
    assert_eq!(hurried.solve(&root).value, None);
    assert_eq!(hurried.without_book().evaluate(&root).value, None);
}

#[test]
#[ignore = "slow without optimisation"]
fn a_sample_of_connect_four_s_book_is_solved_afresh() {
    let book = Book::from_bytes(include_bytes!("../books/connect4.book")).unwrap();
    let (solver, mut rng) = (
        Solver::default().without_book(),
        fastrand::Rng::with_seed(1),
    );
    let sample = rng.choose_multiple(book.iter(), 300);
    assert_eq!(sample.len(), 300);
    for (position, known) in sample {
        assert_eq!(solver.evaluate(&position), known, "{position}");
    }
}
