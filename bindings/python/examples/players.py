"""Perfect players to drop into OpenSpiel and PettingZoo."""

from typing import Any, Literal

import inarow
import numpy as np


class PerfectPlayer:
    """It wins as fast as it can, and loses as slowly."""

    def __init__(self, game: inarow.Game) -> None:
        self.game, self.solver = game, inarow.Solver()

    def best(self, board: Any, layout: Literal["openspiel", "pettingzoo"]) -> int:
        moves = self.solver.move_values(self.game, [board], layout)
        merit = moves.value[0] * (1000 - moves.plies[0])
        return int(np.where(moves.known[0], merit, -np.inf).argmax())

    def step(self, state: Any) -> int:
        """As an OpenSpiel bot."""
        shape = state.get_game().observation_tensor_shape()
        return self.best(np.reshape(state.observation_tensor(), shape), "openspiel")

    def __call__(self, observation: dict[str, Any]) -> int:
        """As a PettingZoo policy."""
        return self.best(observation["observation"], "pettingzoo")
