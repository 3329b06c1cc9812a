//! Every public item of the first release, with its type. This file only ever grows: if it stops
//! compiling, so does somebody's program.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::FusedIterator;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use inarow::{
    Analysis, Batch, BatchError, BoardError, Cell, CommonCharacters, CountError, CountScope,
    Counts, CpuPath, Evaluation, Game, GameError, Games, Limits, Mark, MoveError, MoveFault,
    MoveValue, Outcome, ParseError, Player, Position, Positions, Progress, Solver, Status,
    common_characters,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

macro_rules! implement {
    ($($kind:ty),+ : $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$kind>();)+
        };
    };
}

implement!(Game, Cell, Player, Mark, Outcome, Status: DeserializeOwned);
implement!(Game, Cell, Player, Mark, Outcome, Status, Position, CpuPath: Copy + Hash + Display);
implement!(Cell, Player: Ord);
implement!(Evaluation, MoveValue, CountScope, BatchError, MoveFault: Copy);
implement!(Game, Cell, Player, Mark, Outcome, Status, Position, CpuPath, Analysis, MoveValue,
    Evaluation, CommonCharacters: Serialize);
implement!(Game, Cell, Player, Mark, Outcome, Status, Position, CpuPath, Analysis, MoveValue,
    Evaluation, CommonCharacters, CountScope, BatchError, BoardError, GameError, MoveError,
    MoveFault, ParseError: Clone + Eq + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
implement!(Counts, CountError: Clone + PartialEq + Debug + Send + Sync + UnwindSafe + RefUnwindSafe);
implement!(BatchError, BoardError, CountError, GameError, MoveError, MoveFault, ParseError: Error);
implement!(Game, Limits, Solver, Evaluation, CommonCharacters: Default + Debug + Send + Sync);
implement!(Limits, Batch: Clone + Debug + Send + Sync);
implement!(CommonCharacters: Display);
implement!(Positions: FusedIterator<Item = Position> + Debug + Send);
implement!(Games: FusedIterator<Item = (Vec<Cell>, Outcome)> + Debug + Send);
implement!(Outcome: From<Player>);
implement!(Status: From<Outcome>);

#[test]
fn the_words_and_the_rules_are_constant() {
    const MADE: &Result<Game, GameError> = &Game::new(3, 4, 2);
    const GAME: Game = match MADE {
        Ok(game) => game
            .with_gravity(true)
            .with_misere(true)
            .with_first(Mark::O),
        Err(GameError::Zero | GameError::TooLarge | GameError::LineTooLong) => Game::GOMOKU,
        Err(_) => panic!(),
    };
    let rules: (usize, usize, usize, bool, bool, Mark) = const {
        let game = GAME;
        (
            game.rows(),
            game.cols(),
            game.k(),
            game.gravity(),
            game.misere(),
            game.mark(Player::A.opponent()),
        )
    };
    assert_eq!(rules, (3, 4, 2, true, true, Mark::X));
    assert_eq!("connect4".parse(), Ok(Game::CONNECT4));
    assert_eq!("?".parse::<Game>(), Err(GameError::Unknown("?".to_owned())));
    let cell: (usize, usize) = const { (Cell::new(1_u8, 2_u8).row(), Cell::new(1, 2).col()) };
    assert_eq!(cell, (1, 2));
    let words = const { (Status::A.as_str(), Status::B.outcome(), Outcome::B.winner()) };
    assert_eq!(words, ("A", Some(Outcome::B), Some(Player::B)));
    let number = |status| match status {
        Status::A | Status::B | Status::Draw | Status::Winnable | Status::DeadDraw => status as u8,
    };
    assert_eq!(number(Status::DeadDraw), 4);
    assert_eq!(
        [Outcome::Draw as u8, Player::B as u8, Mark::O as u8],
        [2, 1, 1]
    );
}

#[test]
fn positions_and_their_errors() -> Result<(), Box<dyn Error>> {
    let (game, cell, limits) = (Game::TICTACTOE, Cell::new(0, 0), Limits::default());
    let position: Position = Position::new(game).play(cell)?;
    assert_eq!(Position::from_moves(game, [cell])?, position);
    assert_eq!(Position::parse(game, "X../.../...")?, position);
    assert_eq!(
        (position.game(), position.ply(), position.outcome()),
        (game, 1_usize, None::<Outcome>)
    );
    assert_eq!(
        (position.to_move(), position.stone(cell)),
        (Some(Player::B), Some(Player::A))
    );
    assert_eq!(position.status(&limits), Some(Status::Winnable));
    let moves: Vec<Cell> = position.legal_moves();
    let (positions, games): (Positions, Games) = (position.positions(), position.games());
    assert_eq!(
        (moves.len(), positions.count(), games.count()),
        (8, 1870, 27_732)
    );

    let MoveError {
        number,
        cell: at,
        cause,
        ..
    } = position.play(cell).unwrap_err();
    assert_eq!((number, at, cause), (2_usize, cell, MoveFault::Taken));
    assert!(
        ![
            MoveFault::OffBoard,
            MoveFault::Floating,
            MoveFault::GameOver(Outcome::A)
        ]
        .contains(&cause)
    );
    let refusal =
        |cells: &[Option<Player>]| Position::from_cells(game, cells, &limits).unwrap_err();
    assert!(matches!(
        refusal(&[]),
        BoardError::Size {
            found: 0_usize,
            expected: 9_usize,
            ..
        }
    ));
    assert!(matches!(
        refusal(&[Some(Player::A); 9]),
        BoardError::Turns {
            first: Mark::X,
            firsts: 9_usize,
            seconds: 0_usize,
            ..
        }
    ));
    let others = [
        BoardError::Floating(cell),
        BoardError::BothHaveLines,
        BoardError::MovedAfterLine(Mark::X),
        BoardError::EarlierLine(Mark::X),
        BoardError::NoDropOrder,
        BoardError::Unknown,
    ];
    assert!(!others.contains(&refusal(&[])));
    Ok(())
}

#[test]
fn the_solver_and_its_limits() {
    struct Silent;
    impl Progress for Silent {}
    struct Watcher;
    impl Progress for Watcher {
        fn stage(&self, _: &str, _: Option<u64>) {}
        fn advance(&self, _: u64) {}
        fn note(&self, _: &str) {}
        fn cancelled(&self) -> bool {
            Silent.cancelled()
        }
    }
    let limits = Limits::default()
        .with_time(Duration::MAX)
        .with_memory(1_u64 << 26);
    let solver = Solver::new(
        limits
            .with_threads(1_usize)
            .with_progress(Arc::new(Watcher)),
    );
    let position = Position::parse(Game::TICTACTOE, "XX./OO./...").unwrap();
    let (won, winning) = (
        (Some(Outcome::A), Some(1_usize)),
        Some(vec![Cell::new(0, 2)]),
    );
    let Evaluation { value, plies, .. } = solver.evaluate(&position);
    assert_eq!(((value, plies), solver.value(&position)), (won, won.0));
    assert_eq!(solver.best_moves(&position), winning);

    let analysis = solver.analyse(&position);
    assert!(analysis.is_complete());
    let Analysis {
        board,
        to_move,
        status,
        can_win,
        value,
        plies,
        best,
        moves,
        line,
        witness,
        ..
    } = analysis;
    assert_eq!(
        (board, to_move, status),
        (position, Some(Player::A), Some(Status::Winnable))
    );
    assert_eq!(
        (can_win, (value, plies)),
        (Some(vec![Player::A, Player::B]), won)
    );
    assert_eq!([&best, &line], [&winning; 2]);
    assert_ne!(witness, None::<Vec<Cell>>);
    let MoveValue {
        cell, value, plies, ..
    } = Vec::into_iter(moves).next().unwrap();
    assert_eq!((cell, (value, plies)), (Cell::new(0, 2), won));
}

#[test]
fn batches_counts_and_common_characters() -> Result<(), Box<dyn Error>> {
    let (game, paths): (_, Vec<CpuPath>) = (Game::TICTACTOE, CpuPath::available());
    let all = [
        CpuPath::Portable,
        CpuPath::Neon,
        CpuPath::Avx2,
        CpuPath::Avx512,
    ];
    assert!(paths.iter().all(|path| all.contains(path)));
    let mut batch = Batch::new(game).with_cpu_path(CpuPath::best())?;
    batch.push(&Position::new(game))?;
    batch.push_moves(&[Cell::new(1, 1)])?;
    let (mut outcomes, mut statuses) = (Vec::<Option<Outcome>>::new(), Vec::new());
    batch.outcomes(&mut outcomes);
    batch.statuses(&mut statuses)?;
    assert_eq!(
        (batch.len(), outcomes, statuses),
        (2, vec![None; 2], vec![Status::Winnable; 2])
    );
    batch.clear();
    assert!(batch.is_empty());
    let errors = [
        BatchError::OtherGame(game),
        BatchError::Gravity,
        BatchError::Unavailable(all[1]),
    ];
    assert!(
        errors.contains(
            &Batch::new(Game::CONNECT4)
                .statuses(&mut Vec::new())
                .unwrap_err()
        )
    );

    let counts: Counts = game.count(CountScope::Values, &Limits::default())?;
    assert_eq!(
        [counts.positions(Status::Draw), counts.classes(Status::Draw)],
        [16_u64, 3]
    );
    assert_eq!(counts.positions_by_ply()[..2], [1_u64, 9]);
    assert_eq!(
        counts.games(Outcome::Draw),
        Ok::<_, CountError>("46080".to_owned())
    );
    assert_eq!(
        (counts.value(), counts.values(Outcome::Draw)),
        (Some(Outcome::Draw), Some(1068_u64))
    );
    let small = Limits::default().with_memory(1 << 20);
    for large in [Game::GOMOKU, Game::new(5, 5, 4)?] {
        let (figure, fits): (f64, Option<Game>) = match large.count(CountScope::Values, &small) {
            Err(CountError::TooManyBoards { boards, fits, .. }) => (boards, fits),
            Err(CountError::TooLittleMemory {
                needed,
                limit: 0x10_0000_u64,
                fits,
                ..
            }) => (needed, fits),
            Err(CountError::OutOfMemory | CountError::Overflow | CountError::Stopped) => panic!(),
            other => panic!("{other:?}"),
        };
        assert!(figure > 1e6 && fits != Some(large));
    }
    assert_ne!(CountScope::Statuses, CountScope::Values);

    let common: CommonCharacters = common_characters::<&str>(["bella", "label", "roller"]);
    assert!(common.iter().eq(["e", "l", "l"]));
    Ok(())
}
