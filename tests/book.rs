//! Opening books hold what the search finds, and nothing else.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use inarow::{Book, BookError, Game, Limits, List, Outcome, Position, Progress, Solver};

use crate::support;

// Users keep such files, so these two must never be written afresh. Version 0.1.0 wrote them, with
// `book --game 4,5,4 --gravity --depth 4` and `book --game 15,26,27 --gravity --depth 2`. The
// second has keys of over 100 bits.
const FORMAT_1: &[u8] = include_bytes!("data/book-v1.book");
const FORMAT_1_WIDE: &[u8] = include_bytes!("data/book-v1-wide.book");

fn small_game() -> Game {
    Game::new(4, 5, 4).unwrap().with_gravity(true)
}

fn build(game: Game, depth: usize) -> Book {
    let mut book = Book::new(game);
    Solver::default().extend(&mut book, depth, |_| {}).unwrap();
    book
}

/// `bytes` with each of its bits flipped in turn.
fn flips(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..8 * bytes.len()).map(|bit| {
        let mut flipped = bytes.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    })
}

#[test]
fn a_book_is_right_whole_and_the_same_however_it_was_built() {
    let dropped = support::rule_sets(3, 5, 4)
        .into_iter()
        .filter(|game| game.gravity());
    let placed = support::rule_sets(3, 3, 3)
        .into_iter()
        .filter(|game| !game.gravity());
    for game in dropped.chain(placed) {
        let build = |depths: &[usize], threads| {
            let mut book = Book::new(game);
            for &depth in depths {
                book = Book::from_bytes(&book.to_bytes()).unwrap();
                Solver::new(Limits::default().with_threads(threads))
                    .extend(&mut book, depth, |_| {})
                    .unwrap();
            }
            book
        };
        let book = build(&[5], 2);
        let truths = support::plain::all_positions(game);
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
    }
}

#[test]
fn keys_without_gravity_give_their_positions_back_on_the_largest_board() {
    let game = Game::new(20, 20, 21).unwrap();
    let book = build(game, 1);
    // One cell in an eighth of the board stands for each first move.
    assert_eq!(book.iter().count(), 1 + 55);
    assert!(
        book.iter()
            .all(|(_, known)| known.value == Some(Outcome::Draw))
    );
}

/// A solver that has no time for a search of any length.
fn hurried(book: &Book) -> Solver {
    let solver = Solver::new(Limits::default().with_time(Duration::ZERO));
    solver.with_book(Book::from_bytes(&book.to_bytes()).unwrap())
}

#[test]
fn a_strategy_keeps_the_value_against_every_reply() {
    let start = Position::new(Game::new(4, 5, 4).unwrap().with_misere(true));
    let mut book = Book::new(start.game());
    let solver = Solver::default();
    let value = solver.add_strategy(&mut book, &start);
    assert_eq!(value, solver.value(&start));
    assert!(book.iter().any(|(position, _)| position.ply() >= 2));
    for (position, known) in book.iter() {
        assert_eq!(known.value, solver.value(&position), "{position}");
    }
    let from_book = hurried(&book);
    for seed in 0..10 {
        let first = from_book
            .with_level(inarow::Level::Perfect, seed)
            .choose(&start)
            .unwrap();
        let after = start.play(first.cell).unwrap();
        assert!(after.children().all(|(_, reply)| book.holds(&reply)));
    }
    for position in [start]
        .into_iter()
        .chain(start.children().map(|(_, child)| child))
    {
        let choice = from_book.choose(&position).unwrap();
        assert_eq!(choice.proved.value, solver.value(&position));
        assert_eq!(
            solver.value(&position.play(choice.cell).unwrap()),
            choice.proved.value
        );
    }
}

#[test]
fn a_win_by_threats_is_kept_checked_and_found_in_any_order() {
    let at = |moves| Position::parse(Game::GOMOKU, moves).unwrap();
    let start = at("h8 a1 i9 c2");
    let mut book = Book::new(Game::GOMOKU);
    for _ in 0..2 {
        assert_eq!(
            Solver::default().add_strategy(&mut book, &start),
            Some(Outcome::A)
        );
    }
    assert_eq!(book.wins().collect::<Vec<_>>(), [start]);
    let mut proof = Vec::new();
    book.check(&start, Some(&mut proof), &Limits::default())
        .unwrap();
    assert_eq!(inarow::verify(&proof[..]).unwrap().value, Outcome::A);
    assert_eq!(hurried(&book).value(&at("g9 m2 h8 o1")), Some(Outcome::A));
    assert_eq!(hurried(&book).value(&at("h8 a1 i9 g7")), None);
}

#[test]
fn every_flipped_bit_is_refused() {
    for flipped in flips(&build(small_game(), 4).to_bytes()) {
        assert!(Book::from_bytes(&flipped).is_err());
    }
}

#[test]
fn a_book_that_is_cut_short_or_goes_on_is_refused() {
    for bytes in [&build(small_game(), 4).to_bytes()[..], FORMAT_1] {
        for end in 0..bytes.len() {
            assert!(Book::from_bytes(&bytes[..end]).is_err(), "{end}");
        }
        assert_eq!(
            Book::from_bytes(&[bytes, b"\n"].concat()),
            Err(BookError::Damaged)
        );
    }
    assert_eq!(
        Book::from_bytes(b"{\"book_version\":4}\n"),
        Err(BookError::Version(4))
    );
}

#[test]
fn a_right_checksum_over_wrong_bytes_causes_no_panic() {
    let bytes = build(small_game(), 2).to_bytes();
    let mut refused = 0;
    for mut flipped in flips(&bytes[..bytes.len() - 4]) {
        flipped.extend(crc32fast::hash(&flipped).to_le_bytes());
        match Book::from_bytes(&flipped) {
            Ok(book) => assert!(
                book.iter()
                    .all(|(_, known)| known.plies <= Some(book.game().cells()))
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1000);
}

#[test]
fn an_endless_file_is_refused_after_a_few_bytes() {
    let format_2 = build(small_game(), 4).to_bytes();
    for (start, error) in [
        (&b""[..], BookError::NotABook),
        (b"board,status\n", BookError::NotABook),
        (b"{\"book_version\":2,", BookError::Damaged),
        (&format_2[..200], BookError::Damaged),
        (&FORMAT_1[..200], BookError::Damaged),
    ] {
        let mut input = start.chain(io::repeat(b' ')).take(u64::MAX);
        assert_eq!(Book::read(&mut input).unwrap(), Err(error));
        assert!(u64::MAX - input.limit() < 1 << 16);
    }
}

#[test]
fn books_of_format_1_open_whole_and_are_what_a_rebuild_gives() {
    let wide = Game::new(15, 26, 27).unwrap().with_gravity(true);
    for (bytes, game, depth) in [(FORMAT_1, small_game(), 4), (FORMAT_1_WIDE, wide, 2)] {
        let converted = Book::from_bytes(bytes).unwrap().to_bytes();
        assert!(converted.starts_with(b"{\"book_version\":2,"));
        assert_eq!(converted, build(game, depth).to_bytes());
    }
}

/// Without a checksum, one result can turn into another that is possible too. But no position is
/// lost or changed, and the results still agree.
#[test]
fn a_flipped_bit_in_format_1_is_refused_wherever_it_can_be_seen() {
    let sound: Vec<_> = Book::from_bytes(FORMAT_1).unwrap().iter().collect();
    let mut opened = 0;
    for flipped in flips(FORMAT_1) {
        let Ok(book) = Book::from_bytes(&flipped) else {
            continue;
        };
        opened += 1;
        let entries: Vec<_> = book.iter().collect();
        assert_eq!(entries.len(), sound.len());
        for (position, known) in entries {
            assert!(position.outcome().is_none());
            assert!(position.ply() + known.plies.unwrap() <= book.game().cells());
        }
    }
    assert!(opened < 8 * FORMAT_1.len() / 20, "{opened}");

    // The first entry is the empty board's, a draw. Its moves show that it is no win in 16.
    let mut changed = FORMAT_1.to_vec();
    let result = changed.iter().position(|&byte| byte == b'\n').unwrap() + 2;
    assert_eq!(changed[result], 0);
    changed[result] = 16;
    assert_eq!(Book::from_bytes(&changed), Err(BookError::Damaged));
}

/// Cancels a job once it has made so many steps.
struct StopAfter(AtomicU64);

impl Progress for StopAfter {
    fn advance(&self, steps: u64) {
        let _ = self
            .0
            .try_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(steps)));
    }

    fn cancelled(&self) -> bool {
        self.0.load(Relaxed) == 0
    }
}

fn stopping_after(steps: u64) -> Solver {
    Solver::new(Limits::default().with_progress(Arc::new(StopAfter(steps.into()))))
}

#[test]
fn a_build_that_is_stopped_keeps_its_work_and_goes_on() {
    let mut book = Book::new(small_game());
    let mut saved = Vec::new();
    for steps in [50, 100, 150] {
        let before = book.iter().count();
        let extended = stopping_after(steps).extend(&mut book, 5, |book| saved = book.to_bytes());
        assert!(extended.is_err());
        assert!(book.iter().count() > before);
        book = Book::from_bytes(&saved).unwrap();
    }
    Solver::default().extend(&mut book, 5, |_| {}).unwrap();
    assert_eq!(book, build(small_game(), 5));
}

#[test]
fn work_begins_at_once_at_the_greatest_depth() {
    let mut book = Book::new(Game::CONNECT4);
    let extended = stopping_after(200).extend(&mut book, Book::MAX_DEPTH, |_| {});
    assert!(extended.is_err());
    let plies: Vec<_> = book.iter().map(|(position, _)| position.ply()).collect();
    assert!(!plies.is_empty() && plies.iter().all(|&ply| ply == Book::MAX_DEPTH));
}

/// The built-in book is opened without the check of each entry, so it gets that here.
#[test]
fn the_built_in_book_is_as_this_release_writes_it() {
    let bytes = include_bytes!("../books/connect4.book");
    assert!(Book::from_bytes(bytes).unwrap().to_bytes() == bytes);
}

#[test]
fn connect_four_s_books_agree_with_each_other_and_from_ply_to_ply() {
    let shallow = Book::from_bytes(include_bytes!("../books/connect4-shallow.book")).unwrap();
    let solver = Solver::new(Limits::default().with_threads(1));
    let eleven_moves = Position::parse(Game::CONNECT4, "44444322226").unwrap();
    assert!(
        Book::built_in(Game::CONNECT4).unwrap().holds(&eleven_moves)
            && !shallow.holds(&eleven_moves)
    );
    for (position, known) in shallow.iter().step_by(50) {
        assert_eq!(solver.evaluate(&position), known, "{position}");
        let child = position.children().next().map(|(_, child)| child);
        let unfinished = child.filter(|child| child.outcome().is_none());
        for parent in [position].into_iter().chain(unfinished) {
            let whole = solver.evaluate(&parent);
            let keeps = |(_, child): (_, Position)| {
                let after = solver.evaluate(&child);
                (after.value, after.plies.map(|plies| plies + 1)) == (whole.value, whole.plies)
            };
            assert!(parent.children().any(keeps), "{parent}");
        }
    }
}

#[test]
fn connect_four_s_values_by_ply_are_the_published_ones() {
    let solver = Solver::default();
    let root = Position::new(Game::CONNECT4);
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
    let hurried = Solver::new(Limits::default().with_time(Duration::ZERO));
    let root = Position::new(Game::CONNECT4);
    assert_eq!(hurried.evaluate(&root).plies, Some(41));
    assert_eq!(hurried.solve(&root).value, None);
    assert_eq!(hurried.without_book().evaluate(&root).value, None);
}

#[test]
#[ignore = "slow without optimisation"]
fn a_sample_of_connect_four_s_book_is_solved_afresh() {
    let book = Book::from_bytes(include_bytes!("../books/connect4.book")).unwrap();
    let solver = Solver::default().without_book();
    let mut rng = fastrand::Rng::with_seed(1);
    let sample = rng.choose_multiple(book.iter(), 300);
    assert_eq!(sample.len(), 300);
    for (position, known) in sample {
        assert_eq!(solver.evaluate(&position), known, "{position}");
    }
}

#[test]
fn a_short_win_off_the_book_searches_none_of_its_leaves() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut checked = 0;
    for _ in 0..40 {
        // A crowded middle, in which many orders of the stones follow the book for a few moves.
        let mut position = Position::parse(Game::GOMOKU, "h8").unwrap();
        while position.ply() < 24 && position.outcome().is_none() {
            let mut near = position.legal_moves();
            near.retain(|cell| cell.row().abs_diff(7).max(cell.col().abs_diff(7)) <= 3);
            position = position.play(rng.choice(near).unwrap()).unwrap();
        }
        let mut search = inarow::ThreatSearch::new(Game::GOMOKU, 1 << 24).unwrap();
        if search.find_win(&position, 500).is_some() {
            assert_eq!(
                stopping_after(20_000).value(&position),
                Some(Outcome::A),
                "{position}"
            );
            checked += 1;
        }
    }
    assert!(checked >= 10, "{checked}");
}

#[test]
fn black_follows_the_built_in_books_to_a_win() {
    let mut rng = fastrand::Rng::with_seed(1);
    for game in [Game::GOMOKU, Game::GOMOKU_STANDARD, Game::RENJU] {
        let book = Book::built_in(game).unwrap();
        assert!(book.to_bytes().len() < 2_000_000 && book.holds(&Position::new(game)));
        let centre = Position::parse(game, "h8").unwrap();
        let from_book = hurried(&book);
        for (cell, child) in centre.children() {
            assert_eq!(from_book.value(&child), Some(Outcome::A), "{cell:?}");
        }
        // With no time limit, advice has a fixed number of nodes, which are far too few to prove an opening.
        let solver = Solver::new(Limits::default().with_threads(1));
        let mut position = Position::parse(game, "h8 i9").unwrap();
        while position.outcome().is_none() {
            let advice = &solver.advise(&position, 1)[0];
            assert_eq!(advice.chance.get(), 1.0, "{position}");
            position = position.play(advice.cell).unwrap();
            let any = rng.choice(position.legal_moves());
            let stubborn = advice.line.get(1).copied().filter(|_| rng.u8(..8) > 0);
            if let Some(reply) = stubborn.or(any) {
                position = position.play(reply).unwrap();
            }
        }
        assert_eq!(position.outcome(), Some(Outcome::A));
    }
}

#[test]
fn the_built_in_books_have_the_standard_openings_that_the_docs_count() {
    let direct = "h10 i10 j10 i9 j9 i8 j8 h7 i7 j7 h6 i6 j6".split(' ');
    let indirect = "j10 j9 j8 j7 j6 i8 i7 i6 h7 h6 g7 g6 f6".split(' ');
    let openings: Vec<_> = direct
        .map(|third| format!("h8 h9 {third}"))
        .chain(indirect.map(|third| format!("h8 i9 {third}")))
        .collect();
    for (game, count) in [(Game::GOMOKU, 19), (Game::GOMOKU_STANDARD, 14)] {
        let from_book = hurried(&Book::built_in(game).unwrap());
        let is_won = |moves: &&String| {
            from_book.value(&Position::parse(game, moves).unwrap()) == Some(Outcome::A)
        };
        assert_eq!(openings.iter().filter(is_won).count(), count);
    }
}

#[test]
fn a_review_says_where_black_left_the_book_and_calls_it_no_mistake() {
    let start = Position::new(Game::GOMOKU);
    let moves = [(7, 7), (6, 7), (0, 0)].map(|(row, col)| inarow::Cell::new(row, col));
    let review = Solver::new(Limits::default().with_time(Duration::ZERO))
        .review(&start, &moves)
        .unwrap();
    assert_eq!(
        (review.left_proved_path, review.mistakes),
        (Some(3), Vec::new())
    );
    assert_eq!(review.moves[1].after.value, Some(Outcome::A));
}

#[cfg(feature = "cli")]
mod command {
    use std::fs;

    use super::*;
    use crate::support::command::{gzip, run, run_game};

    const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/book-v1.book");

    #[test]
    fn book_rewrites_format_1_and_leaves_any_other_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("small.book");
        let args = ["book", "--depth", "0", "-o", path.to_str().unwrap()];
        fs::write(&path, FORMAT_1).unwrap();
        let foreign = run_game(small_game().with_misere(true), &args);
        assert!(
            foreign.code == 1 && foreign.stderr.contains("another game"),
            "{foreign:?}"
        );
        assert_eq!(fs::read(&path).unwrap(), FORMAT_1);

        run_game(small_game(), &args).answer();
        assert_eq!(fs::read(&path).unwrap(), build(small_game(), 4).to_bytes());

        fs::write(&path, "my notes").unwrap();
        let refused = run_game(small_game(), &args);
        assert!(
            refused.code == 1 && refused.stderr.contains("not an opening book"),
            "{refused:?}"
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_book_of_another_game_is_refused_by_name() {
        for command in [
            "analyse 4",
            "review 44",
            "play",
            "tree",
            "worksheet",
            "list positions",
        ] {
            let mut args: Vec<_> = command.split(' ').collect();
            args.extend(["--book", FIXTURE, "--game", "connect4"]);
            let refused = run(&args);
            assert_eq!((refused.code, &*refused.stdout), (1, ""), "{command}");
            for name in ["book-v1.book", "4,5,4 with gravity", "6,7,4 with gravity"] {
                assert!(refused.stderr.contains(name), "{refused:?}");
            }
        }
    }

    #[test]
    fn a_book_serves_whichever_mark_starts_and_may_be_gzipped() {
        let folder = tempfile::tempdir().unwrap();
        let packed = folder.path().join("small.book.gz");
        fs::write(&packed, gzip(FORMAT_1)).unwrap();
        for book in [FIXTURE, packed.to_str().unwrap()] {
            let args = ["analyse", "[]", "--first", "o", "--format", "json"];
            assert_eq!(
                run_game(small_game(), &[&args[..], &["--book", book]].concat()).answer(),
                run_game(small_game(), &args).answer()
            );
        }
    }

    #[test]
    fn a_time_limit_ends_a_build_of_any_depth_with_a_whole_book() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("deep.book");
        let mut args = vec!["book", "--game", "connect4", "--depth", "20"];
        args.extend(["--time-limit", "0.1", "-o", path.to_str().unwrap()]);
        let stopped = run(&args);
        assert!(
            stopped.code == 3 && stopped.stderr.contains("goes on"),
            "{stopped:?}"
        );
        let book = Book::from_bytes(&fs::read(&path).unwrap()).unwrap();
        assert_eq!(book.game(), Game::CONNECT4);
    }
}

#[cfg(feature = "cli")]
#[test]
fn one_run_at_a_time_adds_to_a_book_which_then_checks_as_undamaged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("small.book");
    let book = |args: &[&str]| {
        let name = path.to_str().unwrap();
        support::command::run(&[&["book"], args, &[name]].concat())
    };
    let other_run = inarow::FileLock::take(&path).unwrap().unwrap();
    for args in [&["--depth", "2", "-o"][..], &["-o"]] {
        let refused = book(args);
        assert_eq!(refused.code, 1, "{refused:?}");
        assert!(refused.stderr.contains("another run"), "{refused:?}");
    }
    drop(other_run);
    book(&["--depth", "2", "-o"]).answer();
    assert!(book(&["--check"]).answer().contains("undamaged"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(feature = "cli")]
#[test]
fn a_book_takes_several_wins_and_is_not_given_the_same_one_twice() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("openings.book");
    let name = path.to_str().unwrap();
    let add =
        |from| support::command::run(&["book", "--game", "gomoku", "--from", from, "-o", name]);
    let openings = ["h8 a1 i9 c2", "h8 a1 h9 o1"];
    for opening in openings {
        add(opening).answer();
    }
    let bytes = std::fs::read(&path).unwrap();
    let again = add(openings[0]);
    assert!(
        again.code == 0 && again.stderr.contains("already"),
        "{again:?}"
    );
    assert_eq!(std::fs::read(&path).unwrap(), bytes);

    let book = Book::from_bytes(&bytes).unwrap();
    let from_book = hurried(&book);
    for opening in openings {
        let with_o_first =
            Position::parse(Game::GOMOKU.with_first(inarow::Mark::O), opening).unwrap();
        assert!(book.has_win_from(&with_o_first), "{opening}");
        let position = Position::parse(Game::GOMOKU, opening).unwrap();
        assert_eq!(from_book.value(&position), Some(Outcome::A), "{opening}");
    }
}
