"""The package by itself."""

import doctest
import gzip
import json
import multiprocessing
import os
import pickle
import signal
import threading
from pathlib import Path

import inarow
import numpy as np
import pandas as pd
import pytest
from inarow import Game, IllegalError, Outcome, Player, Solver, Status

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["python.md", "training.md"])
def test_the_pages_of_docs(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / page).read_text().replace("```", "")
    test = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (failed, tried > 10) == (0, True)


@pytest.mark.parametrize("name", ["positions.jsonl", "exact-positions.jsonl"])
def test_the_expected_positions(name):
    solver = Solver()
    for line in (ROOT / "tests/data" / name).read_text().splitlines():
        record = json.loads(line)
        game = Game(
            record["game"],
            **{
                rule: record.get(rule, False) for rule in ("gravity", "misere", "exact")
            },
        )
        position = game.position(record["board"])
        analysis, moves = (
            solver.analyse(position),
            solver.move_values(game, game.array([position])),
        )
        assert (analysis.value.value, analysis.plies) == (
            record["value"],
            record["plies"],
        )
        assert (
            game.statuses([record["board"]])[0] == position.status() == analysis.status
        )
        assert moves.known.sum() == len(record["moves"])
        for move in record["moves"]:
            value = (
                0
                if move["value"] == "Draw"
                else 1
                if move["value"] == position.to_move.value
                else -1
            )
            action = position.action(move["cell"])
            assert (moves.value[0, action], moves.plies[0, action]) == (
                value,
                move["plies"],
            )


def test_every_type_order_and_layout_gives_the_same():
    game = Game(3, 4, 3)
    positions = list(game.position().positions(sample=500))
    grid, expected = (
        game.array(positions),
        [position.status() for position in positions],
    )
    is_first = np.array([position.ply % 2 == 0 for position in positions])[
        :, None, None
    ]
    planes = np.stack(
        [grid == np.where(is_first, 1, 2), grid == np.where(is_first, 2, 1)], axis=-1
    )
    for boards, layout in [
        *((grid.astype(kind), "grid") for kind in ("u1", "i8", ">i4", "f2", "f8")),
        (np.where(grid == 2, -1, grid), "grid"),
        (np.asfortranarray(grid), "grid"),
        (grid.repeat(2, axis=0)[::2], "grid"),
        (grid.tolist(), "grid"),
        (grid.reshape(-1, 12), "kaggle"),
        (pd.Series(grid.reshape(-1, 12).tolist()), "kaggle"),
        (planes, "pgx"),
        (np.stack([grid == 0, grid == 2, grid == 1], axis=1).astype("f4"), "openspiel"),
        (pd.Series([position.board for position in positions]), "grid"),
        (positions, "grid"),
    ]:
        assert list(game.statuses(boards, layout)) == expected


def test_a_bad_board_is_marked_and_a_bad_array_is_refused():
    game = Game()
    for cell in [3, 257, 0.5, np.nan, np.inf, -2, 2]:
        boards = np.zeros((2, 3, 3))
        boards[0, 0, 0] = cell
        assert list(game.statuses(boards)) == [Status.ILLEGAL, Status.WINNABLE]
        assert list(Solver().move_values(game, boards).known.sum(axis=1)) == [0, 9]
    assert list(
        Game("connect4").statuses(pd.Series(["44", None, "", "48", "what"]))
    ) == [3, 5, 3, 5, 5]
    assert game.statuses([]).shape == (0,) and Solver().move_values(
        game, np.zeros((0, 3, 3))
    ).value.shape == (0, 9)
    for boards, layout, words in [
        (np.zeros((3, 3)), "grid", r"each board has the shape \(3, 3\)"),
        (np.zeros((1, 3, 3)), "pgx", "3, 3, 2"),
        ([], "gym", "openspiel"),
        (["1 5"], "grid", "cells0"),
    ]:
        with pytest.raises(ValueError, match=words):
            game.statuses(boards, layout)
    for move in [9, -1, (3, 0), (300, 0), "z9", 0]:
        with pytest.raises(IllegalError):
            game.position("a3").play(move)


def value(solver, position):
    return solver.analyse(position).value, position.game.count().positions["total"]


def test_things_pickle_and_work_in_forked_processes():
    game = Game(3, 3, 3, misere=True, first="O")
    for position in [
        game.position("1 5 9"),
        game.position("XX./.../...", to_move=Player.B).play(8),
        Game().position("XXX/.../...", to_move="b"),
    ]:
        copy = pickle.loads(pickle.dumps(position))
        assert (copy, copy.moves, copy.name((0, 0))) == (
            position,
            position.moves,
            position.name((0, 0)),
        )
    task = (Solver(time_limit=60), game.position())
    with multiprocessing.Pool(2) as pool:
        assert (
            pool.starmap(value, [task] * 2)
            == [value(*task)] * 2
            == [(Outcome.DRAW, 5478)] * 2
        )


def test_limits_give_unknown_and_ctrl_c_stops_a_call():
    game = Game(12, 12, 6)
    assert Solver(time_limit=0.1, memory=1 << 24).solve(game.position()).value is None
    assert not Solver(time_limit=0.1).move_values(game, [""]).known.any()
    with pytest.raises(inarow.LimitError):
        game.count()
    # A job started in the background inherits "ignore".
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for call in [
        lambda: Solver(time_limit=20).solve(game.position()),
        lambda: Solver(time_limit=20).move_values(game, [""] * 9),
        lambda: Game(5, 6, 4).count(time_limit=20),
    ]:
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            call()


def test_a_column_may_mix_positions_texts_arrays_and_gaps():
    game = Game()
    set_up = game.position("XX./OO./...", to_move="o")
    grid = ((1, 1, 1), (2, 2, 0), (0, 0, 0))
    boards = [set_up, None, "b2", b"b2 a1", grid, float("nan"), game.position()]
    for column in (boards, pd.Series(boards), iter(boards)):
        assert game.statuses(column).tolist() == [3, 5, 3, 3, 0, 5, 3]
    moves = Solver().move_values(game, boards)
    assert moves.known.sum(axis=1).tolist() == [5, 0, 8, 7, 0, 0, 9]
    assert (moves.value[0, 5], moves.plies[0, 5]) == (1, 1)
    frame = pd.DataFrame([[1] + [0] * 8, [None] + [0] * 8], dtype="Int64")
    assert game.statuses(frame, "kaggle").tolist() == [3, 5]
    assert game.statuses(pd.Series([np.nan])).tolist() == [5]
    assert game.position(np.array(grid)).status() == Status.A
    assert Game("gomoku").position().action((np.int8(14), np.int8(14))) == 224


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Game().statuses([Game(misere=True).position()]), "is not of"),
        (lambda: Game().array([Game(6, 6, 4).position()]), "is not of"),
        (lambda: Game("connect4").statuses(pd.Series([4453, "44"])), "dtype=str"),
        (lambda: Game("connect4").statuses(pd.Series([4453, 44])), "dtype=str"),
        (lambda: Solver(memory="1G"), "bytes"),
        (lambda: Solver(threads=-1), "from 1"),
        (lambda: Solver().analyse("b2"), "Game.position"),
        (lambda: inarow.verify("nowhere.proof"), "nowhere.proof"),
        (
            lambda: Solver().solve(Game(12, 12, 6).position(), proof="no/where"),
            "no/where",
        ),
    ],
)
def test_errors_name_the_cause(call, cause):
    with pytest.raises((TypeError, ValueError, OSError), match=cause):
        call()


def test_a_proof_takes_the_place_of_a_file_and_does_not_write_into_it(tmp_path):
    path, link = tmp_path / "draw.proof", tmp_path / "link"
    path.write_text("earlier")
    os.link(path, link)
    Solver(memory=1e8).solve(Game().position(), proof=path)
    assert (inarow.verify(path).value, link.read_text()) == (Outcome.DRAW, "earlier")
    assert len(list(tmp_path.iterdir())) == 2


def test_a_solve_goes_on_from_its_checkpoint(tmp_path):
    path, start = tmp_path / "work", Game(7, 7, 5).position()
    first = Solver(threads=1).solve(start, checkpoint=path)
    second = Solver(threads=1).solve(start, checkpoint=path)
    assert first.value == second.value == Outcome.DRAW
    assert second.nodes < first.nodes / 10
    saved = path.read_bytes()
    with pytest.raises(ValueError, match="another question"):
        Solver().solve(Game().position(), checkpoint=path)
    assert path.read_bytes() == saved


def test_a_proof_is_gzipped_if_its_name_says_so(tmp_path):
    path = tmp_path / "draw.proof.gz"
    Solver().solve(Game().position(), proof=path)
    assert gzip.decompress(path.read_bytes()).startswith(b"inarow-proof 1")
    assert inarow.verify(path).value == Outcome.DRAW
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(inarow.ProofError):
        inarow.verify(path)


def test_a_book_of_your_own_answers_with_no_search(monkeypatch, tmp_path):
    position = Game(4, 5, 4, gravity=True).position()
    assert Solver(time_limit=1e-9).analyse(position).value is None
    monkeypatch.chdir(ROOT / "tests/data")
    solver = Solver(time_limit=1e-9, book="book-v1.book")
    monkeypatch.chdir(tmp_path)
    book = (ROOT / "tests/data/book-v1.book").read_bytes()
    Path("book.gz").write_bytes(gzip.compress(book))
    zipped = Solver(time_limit=1e-9, book="book.gz")
    for each in (solver, pickle.loads(pickle.dumps(solver)), zipped):
        assert each.analyse(position).value == Outcome.DRAW
    with pytest.raises(FileNotFoundError, match=r"book-v1\.book"):
        Solver(book=Path("book-v1.book"))
    with pytest.raises(ValueError, match=r"README\.md"):
        Solver(book=ROOT / "README.md")


def test_a_pickle_from_release_0_1_opens():
    stored = (
        b"cinarow._game\n_replay\n(cinarow._game\nGame\n(I3\nI3\nI3\ntR"
        b"VXX./.../...\nI01\nVnames\n((I2\nI2\ntltR."
    )
    position = pickle.loads(stored)
    assert (position.board, position.to_move) == ("XX./.../..O", Player.A)
    assert (position.moves, position.name((0, 0))) == ([(2, 2)], "a3")


def test_renju_keeps_its_fouls_in_batches_and_in_pickles():
    game = inarow.Game("renju")
    moves = "f8 a1 g8 a3 h9 a5 h10 a7"
    position = game.position(moves)
    assert position.forbidden() == {(7, 7): inarow.Foul.DOUBLE_THREE}
    assert inarow.Solver(time_limit=0).analyse(position).forbidden == [(7, 7)]
    fouled = position.play("h8")
    assert pickle.loads(pickle.dumps(fouled)).foul == inarow.Foul.DOUBLE_THREE
    assert game != inarow.Game("gomoku")
    assert repr(game) == "Game('renju')"

    actions = [fouled.action(cell) for cell in fouled.moves]
    for boards in ([fouled, position], [f"{moves} h8", moves], [actions, actions[:-1]]):
        assert list(game.statuses(boards)) == [inarow.Status.B, inarow.Status.WINNABLE]
    for refused in (game.count, position.positions, lambda: position.perft(1)):
        with pytest.raises(ValueError, match="renju"):
            refused()
    with pytest.raises(ValueError, match="renju"):
        inarow.Game("renju", exact=True)


def test_a_count_that_will_take_long_says_so_in_the_log(caplog):
    Game(6, 7, 4).count(time_limit=0.3, threads=1, memory=1 << 28)
    assert [record.name for record in caplog.records] == ["inarow"]
    assert caplog.messages[0].startswith("this will take about")
