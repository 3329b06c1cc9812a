"""Against OpenSpiel, PettingZoo, pgx, Kaggle's ConnectX and Dask themselves."""

import os
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyspiel
import pytest
from inarow import Game, Opponent, Solver, Status
from pettingzoo.classic import connect_four_v3, tictactoe_v3

EXAMPLES = Path(__file__).parent.parent / "examples"
sys.path.insert(0, str(EXAMPLES))
from players import PerfectPlayer

STATUS_BY_REWARD = {1: Status.A, -1: Status.B, 0: Status.DRAW}


@dataclass
class Turn:
    """One position of a game, as another library has it."""

    actions: list[int]
    views: dict[str, object]
    """By observer."""
    legal: list[int]
    reward: float | None
    """A's, once the game is over."""

    @property
    def mover(self):
        return "AB"[len(self.actions) % 2]


def check(game, layout, turns, boards, **observer):
    """`boards`, one for each turn, are read as the positions that the turns' actions reach."""
    positions = [game.position(turn.actions) for turn in turns]
    statuses = game.statuses(boards, layout, **observer)
    assert list(statuses) == [position.status() for position in positions]
    for turn, status, board, position in zip(turns, statuses, boards, positions):
        assert game.position(board, layout=layout, **observer) == position
        if turn.reward is None:
            assert status in (Status.WINNABLE, Status.DEAD_DRAW)
            assert sorted(map(position.action, position.legal_moves())) == turn.legal
        else:
            assert status == STATUS_BY_REWARD[turn.reward]

    # These are quick to solve.
    late = [
        at
        for at, turn in enumerate(turns)
        if game.rows * game.cols - len(turn.actions) < 10
    ][:50]
    found = Solver().move_values(game, [boards[at] for at in late], layout, **observer)
    expected = Solver().move_values(game, [positions[at] for at in late])
    assert np.array_equal(found.value, expected.value)
    assert np.array_equal(found.plies, expected.plies)


def check_written(game, layout, turns, boards, **observer):
    """`array` writes the turns' positions just as the library does."""
    written = game.array(
        [game.position(turn.actions) for turn in turns], layout, **observer
    )
    assert np.array_equal(written, boards)
    return written


def check_views(game, layout, turns):
    """Each player's view is read rightly if they are named. So is any view that leaves no doubt."""
    for side in "AB":
        check(game, layout, turns, [turn.views[side] for turn in turns], observer=side)
        planes = np.array([turn.views[side] for turn in turns])
        if layout == "openspiel-egocentric":
            planes = planes.astype(np.float32).reshape(-1, 3, game.rows, game.cols)
        written = check_written(game, layout, turns, planes, observer=side)
        assert written.dtype == planes.dtype
        plain = [
            turn
            for turn in turns
            if turn.mover in (side, "B") or turn.reward in (1, -1)
        ]
        check(game, layout, plain, [turn.views[side] for turn in plain])
    views = np.array([turn.views[turn.mover] for turn in turns])
    check_written(game, layout, turns, views.reshape(written.shape))


def openspiel_turns(name, games):
    theirs = pyspiel.load_game(name)
    rng = random.Random(1)
    turns = []
    for _ in range(games):
        state = theirs.new_initial_state()
        while True:
            views = {"A": state.observation_tensor(0), "B": state.observation_tensor(1)}
            reward = state.returns()[0] if state.is_terminal() else None
            turns.append(Turn(state.history(), views, state.legal_actions(), reward))
            if state.is_terminal():
                break
            state.apply_action(rng.choice(state.legal_actions()))
    return turns


@pytest.mark.parametrize(
    ("name", "game", "games"),
    [
        ("tic_tac_toe", Game(), 50),
        ("connect_four", Game("connect4"), 20),
        ("connect_four(rows=5,columns=4,x_in_row=3)", Game(5, 4, 3, gravity=True), 20),
        ("mnk(m=5,n=3,k=3)", Game(3, 5, 3), 50),
        ("mnk(m=4,n=6,k=4)", Game(6, 4, 4), 30),
        ("gomoku", Game("gomoku"), 3),
        ("gomoku(size=3,connect=3)", Game(), 50),
        ("gomoku(size=4,connect=4)", Game(4, 4, 4), 30),
        ("gomoku(size=4,connect=3,anti=True)", Game(4, 4, 3, misere=True), 30),
    ],
)
def test_openspiel(name, game, games):
    turns = openspiel_turns(name, games)
    check(game, "openspiel", turns, [turn.views["A"] for turn in turns])
    shape = pyspiel.load_game(name).observation_tensor_shape()
    tensors = np.reshape([turn.views["B"] for turn in turns], (-1, *shape))
    check(game, "openspiel", turns, tensors)
    layout = "openspiel-gomoku" if name.startswith("gomoku(") else "openspiel"
    check_written(game, layout, turns, tensors)
    histories = [turn.actions for turn in turns]
    assert game.array(histories, "actions") == histories


def test_egocentric_openspiel():
    game = Game("connect4")
    turns = openspiel_turns("connect_four(egocentric_obs_tensor=True)", 15)
    check_views(game, "openspiel-egocentric", turns)
    with pytest.raises(ValueError, match="openspiel-egocentric"):
        game.statuses([turn.views[turn.mover] for turn in turns], "openspiel")


def test_an_openspiel_before_1_6_11():
    """`.ci/checks/python` installs one, and names its folder."""
    if "OLD_OPENSPIEL" not in os.environ:
        pytest.skip("OLD_OPENSPIEL is not set")
    script = """
import inarow, pyspiel, pytest
game = inarow.Game("connect4")
state = pyspiel.load_game("connect_four").new_initial_state()
for action in [0, 1, 0, 1, 0, 1, 6, 1]:
    state.apply_action(action)
    for number, side in enumerate("AB"):
        tensor = state.observation_tensor(number)
        position = game.position(tensor, layout="openspiel-egocentric", observer=side)
        assert position == game.position(state.history())
        with pytest.raises(ValueError, match="older than 1.6.11"):
            game.statuses([tensor], "openspiel")
"""
    environment = {**os.environ, "PYTHONPATH": os.environ["OLD_OPENSPIEL"]}
    subprocess.run([sys.executable, "-c", script], check=True, env=environment)


def pettingzoo_turns(env, games):
    rng = random.Random(1)
    first, second = env.possible_agents
    turns = []
    for _ in range(games):
        env.reset()
        actions = []
        while True:
            views = {"A": env.observe(first), "B": env.observe(second)}
            legal = np.flatnonzero(env.last()[0]["action_mask"]).tolist()
            reward = env.rewards[first] if env.terminations[first] else None
            turns.append(Turn(actions.copy(), views, legal, reward))
            if reward is not None:
                break
            actions.append(rng.choice(legal))
            env.step(actions[-1])
    return turns


@pytest.mark.parametrize(
    ("module", "game"), [(tictactoe_v3, Game()), (connect_four_v3, Game("connect4"))]
)
def test_pettingzoo(module, game):
    turns = pettingzoo_turns(module.env(), 15)
    for side in "AB":
        # A whole observation has an action mask, which shows whose view it is.
        check(game, "pettingzoo", turns, [turn.views[side] for turn in turns])
    for turn in turns:
        turn.views = {side: view["observation"] for side, view in turn.views.items()}
    check_views(game, "pettingzoo", turns)


def test_both_agents_last_observations_give_the_winner():
    game = Game("connect4")
    env = connect_four_v3.env()
    env.reset()
    for action in [0, 1, 0, 1, 0, 1, 6, 1]:
        env.step(action)
    last = []
    for _agent in env.agent_iter():
        last.append(env.last()[0])
        env.step(None)
    planes = np.array([observation["observation"] for observation in last])
    for boards, layout in [
        (last, "pettingzoo"),
        (planes, "pettingzoo"),
        (planes, "pgx"),
    ]:
        assert list(game.statuses(boards, layout)) == [Status.B, Status.B]


@pytest.mark.filterwarnings("ignore:.*player_id")
@pytest.mark.parametrize(
    ("name", "game"), [("tic_tac_toe", Game()), ("connect_four", Game("connect4"))]
)
def test_pgx(name, game):
    jax = pytest.importorskip("jax")
    env = pytest.importorskip("pgx").make(name)
    step = jax.jit(env.step)
    observe = jax.jit(env.observe)
    rng = random.Random(1)
    turns = []
    for seed in range(10):
        state = env.init(jax.random.PRNGKey(seed))
        # pgx draws lots for the number of the player who starts.
        first = int(state.current_player)
        actions = []
        while True:
            views = {"A": observe(state, first), "B": observe(state, 1 - first)}
            legal = np.flatnonzero(state.legal_action_mask).tolist()
            reward = float(state.rewards[first]) if state.terminated else None
            turns.append(Turn(actions.copy(), views, legal, reward))
            assert game.position(state.observation, layout="pgx") == game.position(
                actions
            )
            if state.terminated:
                break
            actions.append(rng.choice(legal))
            state = step(state, actions[-1])
    check_views(game, "pgx", turns)


@pytest.mark.parametrize("game", [Game("connect4"), Game(4, 5, 3, gravity=True)])
def test_kaggle(game):
    env = pytest.importorskip("kaggle_environments").make(
        "connectx", {"rows": game.rows, "columns": game.cols, "inarow": game.k}
    )
    rng = random.Random(1)
    turns = []
    for _ in range(10):
        env.reset()
        actions = []
        while True:
            board = list(env.state[0].observation.board)
            legal = [col for col in range(game.cols) if board[col] == 0]
            reward = env.state[0].reward if env.done else None
            turns.append(Turn(actions.copy(), {"A": board}, legal, reward))
            if env.done:
                break
            actions.append(rng.choice(legal))
            env.step([actions[-1]] * 2)
    for layout in ("kaggle", None):
        check(game, layout, turns, [turn.views["A"] for turn in turns])
    check_written(game, "kaggle", turns, [turn.views["A"] for turn in turns])


def test_the_perfect_player_wins_every_game_that_it_starts():
    player = PerfectPlayer(Game("connect4"))
    rng = random.Random(1)
    for number in range(12):
        state = pyspiel.load_game("connect_four").new_initial_state()
        env = connect_four_v3.env()
        env.reset()
        while not state.is_terminal():
            action = player.step(state)
            assert action == player(env.last()[0])
            if state.current_player() == 1 and rng.random() < number / 12:
                action = rng.choice(state.legal_actions())
            state.apply_action(action)
            env.step(action)
        assert state.returns()[0] == env.rewards[env.possible_agents[0]] == 1


def test_an_opponent_acts_alike_on_every_librarys_observations():
    game = Game("connect4")
    first, second, third = (Opponent(game, 0.5, seed=1) for _ in range(3))
    state = pyspiel.load_game("connect_four").new_initial_state()
    env = connect_four_v3.env()
    env.reset()
    while not state.is_terminal():
        action = first.act(state.history())
        assert action == second.act(state.observation_tensor(), layout="openspiel")
        assert action == third.act(env.last()[0], layout="pettingzoo")
        state.apply_action(action)
        env.step(action)


def test_the_worked_example():
    command = [sys.executable, EXAMPLES / "train_policy.py", "300"]
    assert "a match for strength 0." in subprocess.check_output(command, text=True)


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
