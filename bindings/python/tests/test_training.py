"""The opponent, and the making of data sets."""

import os
import pickle
import signal
import sys
import types
from pathlib import Path

import inarow
import numpy as np
import pytest
from inarow import Game, IllegalError, Opponent, Position, Solver, _progress

CONNECT4 = Game("connect4")


def play_out(opponent, position):
    while position.to_move is not None:
        position = position.play(opponent.act(position))
    return position.moves


def test_a_pickled_opponent_goes_on_from_where_it_was():
    opponent = Opponent(CONNECT4, 0.5, seed=7)
    first = play_out(opponent, CONNECT4.position())
    copy = pickle.loads(pickle.dumps(opponent))
    second = play_out(opponent, CONNECT4.position())
    assert play_out(copy, CONNECT4.position()) == second != first


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Opponent(CONNECT4, 1.5), ValueError, "from 0 to 1"),
        (lambda: Opponent(CONNECT4, 0.5, -1), ValueError, "seed"),
        (lambda: Opponent("connect4"), TypeError, "not a Game"),
        (lambda: Opponent(CONNECT4).act("1212121"), IllegalError, "over"),
        (lambda: Opponent(CONNECT4).act(Game().position()), ValueError, "is not of"),
        (lambda: CONNECT4.array(["4", "4444444"]), IllegalError, "board 1"),
        (lambda: Game().array(["X../.../..."], "actions"), ValueError, "order"),
        (lambda: Game().position().positions(strength=0.5), ValueError, "sample"),
    ],
)
def test_errors_name_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_set_up_position_is_seen_by_its_player_to_move():
    game = Game()
    position = game.position("XX./OO./...", to_move="o")
    assert game.array([position], "pgx")[0, 1, 0].tolist() == [True, False]
    assert game.array([], "pgx").shape == (0, 3, 3, 2)


def test_a_sample_from_play_is_the_same_on_any_threads():
    start = CONNECT4.position()
    one, two = (
        list(start.positions(sample=50, strength=0.4, threads=threads))
        for threads in (1, 2)
    )
    assert one == two and len(one) == 50


def test_values_without_plies_are_the_same():
    boards = list(CONNECT4.position().positions(sample=40, ply=24, random_play=True))
    whole = Solver().move_values(CONNECT4, boards)
    quick = Solver().move_values(CONNECT4, boards, plies=False)
    assert np.array_equal(quick.value, whole.value)
    assert np.array_equal(quick.known, whole.known)
    assert quick.known.any() and not quick.plies.any()


@pytest.mark.parametrize("is_notebook", [True, False])
def test_a_long_call_shows_progress_and_ctrl_c_keeps_its_work(
    monkeypatch, capsys, is_notebook
):
    """The second board would take years, and is interrupted once the first is reported."""
    # A job that a shell has started in the background ignores SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(_progress, "_QUIET_SECONDS", 0)
    if is_notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    show = _progress.Meter.show

    def show_and_interrupt(meter, stage, done, total):
        show(meter, stage, done, total)
        if done == 1:
            os.kill(os.getpid(), signal.SIGINT)

    monkeypatch.setattr(_progress.Meter, "show", show_and_interrupt)
    game = Game(9, 9, 4, gravity=True)
    with pytest.raises(KeyboardInterrupt) as caught:
        Solver(threads=1, time_limit=120).move_values(game, ["223344", ""])
    assert caught.value.partial.known.all(axis=1).tolist() == [True, False]
    assert ("Boards solved" in capsys.readouterr().err) == is_notebook


def test_the_docs_name_every_public_call():
    page = (Path(__file__).parents[3] / "docs/python.md").read_text()
    names = list(inarow.__all__)
    for kind in (Game, Opponent, Position, Solver):
        names += [name for name in dir(kind) if not name.startswith("_")]
    assert [name for name in names if f"`{name}" not in page] == []
