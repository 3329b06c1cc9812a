"""Whatever is given as a board is read as it was meant, or refused."""

import itertools
import random

import numpy as np
import pandas as pd
import pytest
from inarow import Game, IllegalError, Player, Solver, Status

CONNECT4 = Game("connect4")
TICTACTOE = Game()


def played(game, actions):
    position = game.position()
    for action in actions:
        position = position.play(action)
    return position


def random_actions(game, rng):
    position = game.position()
    actions = []
    while position.to_move and rng.random() < 0.95:
        actions.append(position.action(rng.choice(position.legal_moves())))
        position = position.play(actions[-1])
    return actions


@pytest.mark.parametrize(
    "holder",
    [
        list,
        tuple,
        np.array,
        lambda actions: np.array(actions, np.uint8),
        lambda actions: np.array(actions, float),
        lambda actions: np.array(actions, object),
        lambda actions: [np.int64(action) for action in actions],
        lambda actions: pd.Series(actions, dtype="Int64"),
    ],
)
@pytest.mark.parametrize(
    "game", [TICTACTOE, CONNECT4, Game(3, 4, 3, first="O"), Game("gomoku")]
)
def test_integers_are_actions_from_0(game, holder):
    rng = random.Random(1)
    games = [random_actions(game, rng) for _ in range(40)] + [[], [1], [1, 2]]
    positions = [played(game, actions) for actions in games]
    for actions, position in zip(games, positions):
        read = game.position(holder(actions))
        assert (read, read.moves) == (position, position.moves)
        assert game.position(position.moves) == position
    expected = [position.status() for position in positions]
    held = [holder(actions) for actions in games]
    for column in (held, pd.Series(held), iter(held)):
        assert list(game.statuses(column)) == expected


def test_a_table_of_actions_has_a_game_in_each_row():
    table = np.array(
        [[0, 3, 1, 4, 2], [4, 0, 8, 2, 1], [0, 0, 1, 2, 3], [0, 1, 2, 3, 9]]
    )
    for boards in (table, table.tolist(), pd.DataFrame(table), table.astype("f4")):
        assert list(TICTACTOE.statuses(boards)) == [
            Status.A,
            Status.WINNABLE,
            Status.ILLEGAL,
            Status.ILLEGAL,
        ]
    found = Solver().move_values(TICTACTOE, table[:2])
    expected = Solver().move_values(
        TICTACTOE, [played(TICTACTOE, row) for row in table[:2]]
    )
    assert np.array_equal(found.plies, expected.plies) and found.known.sum() == 4
    for action in (-1, 0.5, np.nan, None, 65536 + 4, 2**40):
        assert list(TICTACTOE.statuses([[action], [4]])) == [
            Status.ILLEGAL,
            Status.WINNABLE,
        ]


def test_a_notation_says_how_numbers_count():
    assert CONNECT4.position([4, 4, 5], notation="columns") == CONNECT4.position(
        [3, 3, 4]
    )
    assert CONNECT4.position(["4", "4", "5"]) == CONNECT4.position([3, 3, 4])
    for boards in ([[7, 1, 7, 1, 7, 1, 7]], np.array([[7, 1, 7, 1, 7, 1, 7]])):
        assert list(CONNECT4.statuses(boards, notation="columns")) == [Status.A]


def test_a_flat_list_is_a_board_only_if_it_cannot_be_actions():
    cells = [1, 1, 1, 2, 2, 0, 0, 0, 0]
    assert TICTACTOE.position(cells).board == "XXX/OO./..."
    assert TICTACTOE.position([1, 1, 1, -1, -1, 0, 0, 0, 0]).board == "XXX/OO./..."
    assert TICTACTOE.position(cells).name((1, 1)) == "[1,1]"
    assert Game(first="O").position(cells).board == "OOO/XX./..."
    assert (
        TICTACTOE.position([["X", 2, 3], [4, "O", 6], [7, 8, 9]]).board == "X../.O./..."
    )
    assert list(TICTACTOE.statuses([cells, [0] * 9])) == [Status.A, Status.WINNABLE]
    assert list(TICTACTOE.statuses([cells], "actions")) == [Status.ILLEGAL]
    assert TICTACTOE.position([4, 0, 8, 2, 1, 7, 3, 5, 6]).status() == Status.DRAW


def outcome(read):
    try:
        return read()
    except IllegalError:
        return None


@pytest.mark.parametrize(
    "game",
    [
        Game(1, 3, 3),
        Game(2, 3, 3, gravity=True),
        Game(3, 2, 3),
    ],
)
def test_on_tiny_games_a_list_with_two_meanings_is_refused(game):
    """Every list of 0, 1 and 2 that is as long as the board, flat and in the board's shape."""
    doubts = 0
    for numbers in itertools.product(range(3), repeat=game.rows * game.cols):
        rows = np.reshape(numbers, (game.rows, game.cols))
        board = outcome(lambda n=numbers: game.position(n, layout="grid"))
        for given, moves in [
            (numbers, numbers),
            (rows, map(tuple, rows) if game.cols == 2 else [-1]),
        ]:
            meanings = {board, outcome(lambda m=moves: played(game, m))} - {None}
            read = outcome(lambda g=given: game.position(g))
            assert read is None or meanings == {read}
            doubts += len(meanings) > 1
    assert doubts > 0


def test_a_set_up_position_is_seen_by_the_player_to_move():
    view = np.zeros((3, 3, 2))
    view[0, :2, 0] = 1
    assert TICTACTOE.position(view, layout="pgx", to_move="B").board == "OO./.../..."
    assert (
        TICTACTOE.position(view, layout="pgx", to_move="B", observer="x").board
        == "XX./.../..."
    )
    turned = TICTACTOE.position([4], to_move="A")
    assert (turned.board, turned.to_move) == (".../.X./...", Player.A)


def test_each_board_may_have_its_own_observer():
    view = np.zeros((3, 3, 2))
    view[0, :2, 0] = view[1, :2, 1] = 1
    for boards in (np.array([view, view]), [view, view]):
        moves = Solver().move_values(TICTACTOE, boards, "pgx", observer=["A", Player.B])
        assert [np.flatnonzero(plies == 1).tolist() for plies in moves.plies] == [
            [2],
            [5],
        ]


def test_a_text_keeps_its_own_notation_and_its_player_to_move():
    texts = ["1 4 2 5 3", "9 5", "1 9", "XXX/OO./...", "a3 a2 b3 b2 c3", "1 4 2 5 3 6"]
    assert list(TICTACTOE.statuses(texts)) == [0, 3, 3, 0, 0, Status.ILLEGAL]
    set_up = "(;GM[4]SZ[3]AB[aa][ba]AW[ab][bb]PL[W])"
    moves = Solver().move_values(TICTACTOE, [set_up])
    assert np.flatnonzero(moves.plies[0] == 1).tolist() == [5]


@pytest.mark.parametrize("before", [50, 5000])
def test_a_column_counted_from_0_is_refused_wherever_that_shows(before):
    with pytest.raises(IllegalError, match=f"board {before}.*columns0"):
        CONNECT4.statuses(["4453"] * before + ["0123"])
    statuses = CONNECT4.statuses(["4453"] * before + ["1111111", "what"])
    assert list(statuses[-3:]) == [Status.WINNABLE, Status.ILLEGAL, Status.ILLEGAL]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: CONNECT4.position(4453), "must be text"),
        (lambda: CONNECT4.position(np.int64(3)), "must be text"),
        (lambda: CONNECT4.position([3, 7]), "action 7, at index 1.*0 to 6"),
        (lambda: CONNECT4.position([0] * 7), "index 6.*full"),
        (lambda: CONNECT4.position([3, 3.5]), "action 3.5"),
        (lambda: CONNECT4.position([True, False]), "booleans"),
        (lambda: CONNECT4.position([3, "4"]), "board|mark|cell"),
        (lambda: CONNECT4.position([4, 4], marks="1,2,0"), "board|mark|cell"),
        (lambda: CONNECT4.position([[3, 3, 4]]), "shape"),
        (lambda: CONNECT4.position([[3], [3], [4]]), "shape"),
        (lambda: CONNECT4.position(np.zeros((6, 7, 2))), "layout"),
        (
            lambda: CONNECT4.position([3], layout="actions", notation="columns"),
            "or else",
        ),
        (lambda: TICTACTOE.position(np.full((3, 3), 5)), "no board"),
        (
            lambda: TICTACTOE.position({"observation": np.zeros((3, 3, 2))}),
            "pettingzoo",
        ),
        (lambda: TICTACTOE.position([4], observer="A"), "observer goes only"),
        (
            lambda: TICTACTOE.position(np.zeros((3, 3, 2)), layout="pgx", observer=0),
            "not a player",
        ),
        (
            lambda: TICTACTOE.statuses(np.zeros((2, 3, 3, 2)), "pgx", observer=["A"]),
            "2 boards",
        ),
        (lambda: TICTACTOE.statuses([[0, 1, 2], [1, 0, 2], [0, 0, 0]]), "one board"),
        (
            lambda: CONNECT4.statuses(CONNECT4.array([CONNECT4.position("44")])[0]),
            "one board",
        ),
        (lambda: TICTACTOE.statuses([[0] * 9, [4, 0]]), "some of the lists"),
        (lambda: TICTACTOE.statuses([[4, 0]], "grid"), "shape"),
        (lambda: TICTACTOE.statuses(np.array([4, 0])), "a list for each board"),
        (
            lambda: TICTACTOE.statuses(
                {"observation": np.zeros((3, 3, 2))}, "pettingzoo"
            ),
            "not one dict",
        ),
        (
            lambda: TICTACTOE.statuses(np.zeros((1, 27)), "openspiel-egocentric"),
            "connect_four",
        ),
        (lambda: Game(1, 1, 1).statuses([[0, 0, 1]], "openspiel"), "told apart"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()


def test_many_boards_may_be_pairs_marks_or_names_as_one_may():
    game = TICTACTOE
    won = game.position("a3 a2 b3 b2 c3")
    marks = [list("XXX"), list("OO."), list("...")]
    for boards in [
        [won.moves, won.moves[:2]],
        [marks, [list("X.."), list("..."), list("...")]],
        [["a3", "a2", "b3", "b2", "c3"], ["b2", "a1"]],
        pd.DataFrame({"moves": ["a3 a2 b3 b2 c3", "b2"]}),
        pd.DataFrame([list("xxxoobbbb"), list("xbbbbbbbb")]),
    ]:
        assert game.statuses(boards).tolist() == [0, 3]
    assert game.statuses(pd.DataFrame({"moves": [None, "b2"]})).tolist() == [5, 3]
    assert game.statuses(np.array([won.moves])).tolist() == [0]
    renju = Game("renju")
    foul = renju.position("f8 a1 g8 a3 h9 a5 h10 a7 h8")
    assert renju.statuses([foul.moves]).tolist() == [Status.B]


def test_a_table_that_holds_no_boards_is_refused():
    game = CONNECT4
    with pytest.raises(ValueError, match="126 numbers"):
        game.statuses(game.array(["4453"], "openspiel").reshape(1, -1))
    with pytest.raises(TypeError, match="dtype=str"):
        game.statuses(pd.DataFrame({"moves": [4453, 7171717]}))
    with pytest.raises(ValueError, match="shape"):
        TICTACTOE.statuses(np.zeros((1, 9, 2), int))


def test_a_frames_rows_are_its_games():
    frame = pd.DataFrame([[3, 3, 4], [0, 1, 0]], columns=["1", "2", "3"])
    assert CONNECT4.array(frame, "actions") == [[3, 3, 4], [0, 1, 0]]


def test_one_move_may_be_a_columns_letter():
    empty = CONNECT4.position()
    assert empty.play("d") == empty.play(3)


def test_a_proof_does_not_replace_its_checkpoint(tmp_path):
    work = tmp_path / "work"
    position = TICTACTOE.position()
    for _ in range(2):
        with pytest.raises(ValueError, match="a file each"):
            Solver().solve(position, checkpoint=work, proof=str(work))
        Solver().solve(position, checkpoint=work)


def test_none_is_an_empty_cell_in_a_batch_as_in_one_position():
    game = Game()
    won = [[1, 1, 1], [2, 2, None], [None, None, None]]
    begun = [None, None, None, None, 1, None, None, None, None]
    boards = [won, begun, [None] * 9]
    statuses = [game.position(board).status() for board in boards]
    assert statuses == [Status.A, Status.WINNABLE, Status.WINNABLE]
    assert game.statuses(boards).tolist() == statuses
    assert game.statuses(np.array([won, won])).tolist() == [Status.A] * 2
