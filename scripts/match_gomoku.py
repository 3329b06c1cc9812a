#!/usr/bin/env python3
"""Plays `inarow engine` against another program of the Gomocup protocol, and referees the games.

Each opening is played twice, with the colours exchanged. Openings are a few random stones, kept if
`inarow analyse` finds them about even. A game that ends in a protocol error, an illegal move or on
time stops the match with an error: it is never counted.

With --games-file the match can be stopped and resumed, and `calibrate.py` can read its games.
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean, stdev

from gomocup import Brain, Fault, Point, Rules

#: An opening is even if the mover's chance is no further than this from a half.
MOST_IMBALANCE = 0.1


@dataclass
class Played:
    pair: int
    opening_plies: int
    moves: str
    we_are_black: bool
    score: float
    our_seconds: list[float]
    their_seconds: list[float]


def random_stones(rules: Rules, rng: random.Random) -> list[Point]:
    x, y = rng.randrange(rules.size), rng.randrange(rules.size)
    reach = rng.randint(2, 5)
    near = [
        (col, row)
        for col in range(max(0, x - reach), min(rules.size, x + reach + 1))
        for row in range(max(0, y - reach), min(rules.size, y + reach + 1))
    ]
    return rng.sample(near, rng.randint(3, 6))


def even_opening(inarow: str, rules: Rules, rng: random.Random) -> list[Point]:
    while True:
        stones = random_stones(rules, rng)
        command = [inarow, "analyse", " ".join(map(rules.name, stones))]
        command += [*rules.options(), "--format", "json"]
        command += ["--threads", "1", "--time-limit", "0.3"]
        answer = subprocess.run(command, capture_output=True, check=False).stdout
        advice = json.loads(answer)["advice"]
        if advice and abs(advice[0]["chance"] - 0.5) <= MOST_IMBALANCE:
            return stones


def play(
    args: argparse.Namespace, pair: int, opening: list[Point], we_are_black: bool
) -> Played:
    rules = Rules(args.size, args.exact, args.renju)
    engine = shlex.split(args.engine) if args.engine else [args.inarow, "engine"]
    ours = Brain(engine, rules, args.seconds)
    theirs = Brain(shlex.split(args.peer), rules, args.seconds)
    moves = list(opening)
    score = 0.5
    try:
        while len(moves) < rules.size**2:
            is_ours = we_are_black == (len(moves) % 2 == 0)
            mover = ours if is_ours else theirs
            point = mover.move(moves, args.grace)
            if not rules.is_legal(moves, point):
                raise Fault(f"{mover.name} played {point}, which is illegal")
            moves.append(point)
            if rules.last_move_fouls(moves):
                score = float(not is_ours)
                break
            if rules.last_move_wins(moves):
                score = float(is_ours)
                break
    finally:
        ours.close()
        theirs.close()
    names = " ".join(map(rules.name, moves))
    return Played(
        pair, len(opening), names, we_are_black, score, ours.times, theirs.times
    )


def play_pair(args: argparse.Namespace, pair: int) -> list[Played]:
    rules = Rules(args.size, args.exact, args.renju)
    if args.openings:
        line = args.openings.read_text().splitlines()[pair]
        opening = [rules.point(name) for name in line.split()]
    else:
        opening = even_opening(args.inarow, rules, random.Random(f"{args.seed} {pair}"))
    return [play(args, pair, opening, black) for black in (True, False)]


def report(games: list[Played]) -> None:
    scores = [game.score for game in games]
    pairs = [mean(scores[at : at + 2]) for at in range(0, len(scores), 2)]
    margin = 1.96 * stdev(pairs) / len(pairs) ** 0.5 if len(pairs) > 1 else 1
    print(
        f"{mean(scores):.1%} ± {margin:.1%} of {len(games)} games:",
        f"{scores.count(1)} won, {scores.count(0.5)} drawn, {scores.count(0)} lost",
    )
    for name, times in [
        ("ours", [it for game in games for it in game.our_seconds]),
        ("theirs", [it for game in games for it in game.their_seconds]),
    ]:
        print(f"{name}: {mean(times):.3f} s a move, and at most {max(times):.3f} s")


def main() -> None:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    parser.add_argument("peer", help="the other engine's command")
    parser.add_argument("--inarow", default="target/release/inarow")
    parser.add_argument("--engine", help="our engine's command, if not inarow engine")
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--exact", action="store_true", help="exactly five wins")
    parser.add_argument("--renju", action="store_true", help="Black loses by a foul")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each move")
    parser.add_argument("--grace", type=float, default=1, help="before a time fault")
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--openings", type=Path, help="cell names, one opening a line")
    parser.add_argument("--jobs", type=int, default=1, help="games at once")
    parser.add_argument("--games-file", type=Path, help="JSON Lines, added to")
    args = parser.parse_args()

    games: list[Played] = []
    if args.games_file and args.games_file.exists():
        lines = args.games_file.read_text().splitlines()
        games = [Played(**json.loads(line)) for line in lines]
    left = sorted(set(range(args.pairs)) - {game.pair for game in games})
    pool = ThreadPoolExecutor(args.jobs)
    try:
        for pair in pool.map(lambda pair: play_pair(args, pair), left):
            games += pair
            if args.games_file:
                with args.games_file.open("a") as file:
                    file.writelines(json.dumps(asdict(it)) + "\n" for it in pair)
    except Fault as fault:
        sys.exit(f"the match is void: {fault}")
    finally:
        pool.shutdown(cancel_futures=True)
    report(games)


if __name__ == "__main__":
    main()
