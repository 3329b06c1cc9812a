"""A referee for gomoku and renju, and the manager's side of the Gomocup protocol."""

import queue
import re
import subprocess
import threading
import time
from dataclasses import dataclass

import renju

#: Column and row, from 0 at the top left.
Point = tuple[int, int]

DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]
REMARKS = ("MESSAGE", "DEBUG", "INFO", "name=")


class Fault(Exception):
    """A game did not end by the rules. That is never a point for anybody."""


@dataclass(frozen=True)
class Rules:
    size: int
    is_exact: bool
    is_renju: bool = False

    def name(self, point: Point) -> str:
        return f"{chr(ord('a') + point[0])}{self.size - point[1]}"

    def point(self, name: str) -> Point:
        return ord(name[0]) - ord("a"), self.size - int(name[1:])

    def is_legal(self, moves: list[Point], point: Point) -> bool:
        return point not in moves and all(0 <= it < self.size for it in point)

    def options(self) -> list[str]:
        """The flags that give `inarow` these rules."""
        game = "renju" if self.is_renju else f"{self.size},{self.size},5"
        return ["--game", game, *(["--exact"] if self.is_exact else [])]

    def last_move_fouls(self, moves: list[Point]) -> bool:
        is_blacks = len(moves) % 2 == 1
        black, white = set(moves[:-1:2]), set(moves[1::2])
        return self.is_renju and is_blacks and renju.is_foul(black, white, moves[-1])

    def last_move_wins(self, moves: list[Point]) -> bool:
        """Under renju, only for a move that is no foul."""
        own = set(moves[::-2])
        x, y = moves[-1]
        for right, down in DIRECTIONS:
            length = 1
            for sign in (1, -1):
                step = sign
                while (x + step * right, y + step * down) in own:
                    length += 1
                    step += sign
            if length == 5 or (length > 5 and not self.is_exact):
                return True
        return False


class Brain:
    """One engine, for one game."""

    def __init__(self, command: list[str], rules: Rules, seconds: float) -> None:
        self.name = command[0]
        self.seconds = seconds
        self.times: list[float] = []
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.lines: queue.Queue[str] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        self._send(f"START {rules.size}")
        if (answer := self._answer(30)) != "OK":
            raise Fault(f"{self.name} answered START with {answer!r}")
        for key, value in {
            "rule": 4 if rules.is_renju else int(rules.is_exact),
            "timeout_turn": round(1000 * seconds),
            "timeout_match": 0,
            "time_left": 2**31 - 1,
            "max_memory": 350 << 20,
            "thread_num": 1,
        }.items():
            self._send(f"INFO {key} {value}")

    def move(self, moves: list[Point], grace: float) -> Point:
        """Its reply to `moves`, which may take `grace` seconds over its time."""
        self._wait_until_ready()
        start = time.perf_counter()
        if self.times:
            self._send("TURN {},{}".format(*moves[-1]))
        else:
            stones = [
                f"{x},{y},{1 + (len(moves) - ply) % 2}"
                for ply, (x, y) in enumerate(moves)
            ]
            self._send("\n".join(["BOARD", *stones, "DONE"]))
        answer = self._answer(self.seconds + grace)
        self.times.append(time.perf_counter() - start)
        if not (found := re.fullmatch(r"(\d+),(\d+)", answer)):
            raise Fault(f"{self.name} answered {answer!r} in place of a move")
        return int(found[1]), int(found[2])

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

    def _wait_until_ready(self) -> None:
        """Rapfi drops a command that comes just after it has moved, so this asks until it answers."""
        for _ in range(300):
            self._send("ABOUT")
            try:
                while not self.lines.get(timeout=0.1).startswith("name="):
                    pass
                return
            except queue.Empty:
                continue
        raise Fault(f"{self.name} does not answer ABOUT")

    def _listen(self) -> None:
        assert self.process.stdout is not None
        for line in self.process.stdout:
            self.lines.put(line.strip())

    def _send(self, text: str) -> None:
        assert self.process.stdin is not None
        try:
            self.process.stdin.write(text + "\n")
            self.process.stdin.flush()
        except BrokenPipeError:
            raise Fault(f"{self.name} has ended") from None

    def _answer(self, seconds: float) -> str:
        deadline = time.perf_counter() + seconds
        while True:
            try:
                line = self.lines.get(timeout=max(0, deadline - time.perf_counter()))
            except queue.Empty:
                raise Fault(f"{self.name} gave no answer in {seconds} s") from None
            if line and not line.startswith(REMARKS):
                return line
