"""Against OpenSpiel, PettingZoo and Dask themselves."""

import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyspiel
import pytest
from inarow import Game, Solver, Status
from pettingzoo.classic import connect_four_v3, tictactoe_v3

EXAMPLES = Path(__file__).parent.parent / "examples"
sys.path.insert(0, str(EXAMPLES))
from players import PerfectPlayer

RESULTS = {1: Status.A, -1: Status.B, 0: Status.DRAW}


def check(game, layout, boards, results, legal):
    """A result is None while the game goes on."""
    statuses = game.statuses(boards, layout)
    for status, result in zip(statuses, results, strict=True):
        assert (
            status == RESULTS[result]
            if result is not None
            else status in (Status.WINNABLE, Status.DEAD_DRAW)
        )
    late = [
        at
        for at, actions in enumerate(legal)
        if actions
        and np.count_nonzero(
            game._cells(boards[at : at + 1], layout, None, (None,) * 3) == 0
        )
        < 14
    ][:200]
    assert late
    known = Solver().move_values(game, boards[late], layout).known
    assert [list(np.flatnonzero(row)) for row in known] == [legal[at] for at in late]


@pytest.mark.parametrize(
    ("name", "game"),
    [
        ("tic_tac_toe", Game()),
        ("connect_four", Game("connect4")),
        ("connect_four(rows=5,columns=4,x_in_row=3)", Game(5, 4, 3, gravity=True)),
        ("mnk(m=5,n=3,k=3)", Game(3, 5, 3)),
        ("mnk(m=4,n=6,k=4)", Game(6, 4, 4)),
    ],
)
def test_random_openspiel_games(name, game):
    theirs, rng, boards, results, legal = (
        pyspiel.load_game(name),
        random.Random(1),
        [],
        [],
        [],
    )
    for _ in range(1000):
        state, position = theirs.new_initial_state(), game.position()
        while not state.is_terminal():
            action = rng.choice(state.legal_actions())
            state.apply_action(action)
            position = position.play(action)
            boards.append(state.observation_tensor(0))
            results.append(int(state.returns()[0]) if state.is_terminal() else None)
            legal.append(state.legal_actions())
        assert position.status() == RESULTS[results[-1]]
    check(
        game,
        "openspiel",
        np.reshape(boards, (-1, *theirs.observation_tensor_shape())),
        results,
        legal,
    )


@pytest.mark.parametrize(
    ("module", "game"), [(tictactoe_v3, Game()), (connect_four_v3, Game("connect4"))]
)
def test_random_pettingzoo_games(module, game):
    env, rng, boards, results, legal = module.env(), random.Random(1), [], [], []
    for _ in range(1000):
        env.reset()
        first, second = env.possible_agents
        for ply in range(43):
            seen, is_over = (
                env.observe((first, second)[ply % 2]),
                env.terminations[first],
            )
            boards.append(seen["observation"])
            results.append(env.rewards[first] if is_over else None)
            legal.append([] if is_over else list(np.flatnonzero(seen["action_mask"])))
            if is_over:
                break
            env.step(rng.choice(legal[-1]))
    check(game, "pettingzoo", np.array(boards), results, legal)


def test_the_perfect_player_wins_every_game_that_it_starts():
    player, rng = PerfectPlayer(Game("connect4")), random.Random(1)
    for number in range(12):
        state, env = (
            pyspiel.load_game("connect_four").new_initial_state(),
            connect_four_v3.env(),
        )
        env.reset()
        while not state.is_terminal():
            action = player.step(state)
            assert action == player(env.last()[0])
            if state.current_player() == 1 and rng.random() < number / 12:
                action = rng.choice(state.legal_actions())
            state.apply_action(action)
            env.step(action)
        assert state.returns()[0] == env.rewards[env.possible_agents[0]] == 1


def test_the_recipe_for_a_cluster(tmp_path):
    for number, rows in enumerate(["1,\n2,4453", "3,1212121\n4,8"]):
        (tmp_path / f"in{number}.csv").write_text(f"id,moves\n{rows}\n")
    subprocess.run(
        [
            sys.executable,
            EXAMPLES / "cluster.py",
            tmp_path / "in*.csv",
            tmp_path / "out*.csv",
        ],
        check=True,
        env=os.environ,
    )
    labelled = pd.concat(
        pd.read_csv(path) for path in sorted(tmp_path.glob("out*.csv"))
    )
    assert list(labelled["status"]) == ["WINNABLE", "WINNABLE", "A", "ILLEGAL"]
    assert list(labelled.iloc[0, 3:]) == [-1, -1, 0, 1, 0, -1, -1]
