#!/usr/bin/env python3
"""Times the long solves from the empty board, on two threads, and checks every value.

PATH is Christophe Steininger's `c4`, built to find the value alone of a board 8 high and 6 wide,
on two threads. Its time is the yardstick. A round takes about ten minutes and 9 GiB.
"""

import json

from timing import in_turn, new_parser, require_same

VALUES = {
    "8,6,4 --gravity": "B",
    "8,6,4 --gravity --memory 1G": "B",
    "5,9,4 --gravity": "A",
    "7,7,4 --gravity": "Draw",
    "6,8,4 --gravity": "B",
    "4,10,4": "A",
    "5,5,4 --misere": "Draw",
    "gomoku": "A",
    "gomoku-standard": "A",
    "13,13,5": "A",
    "14,14,5": "A",
    "12,12,5": "A",
}


def arguments(game: str) -> list[str]:
    memory = "" if "--memory" in game else "--memory 16G"
    return f"solve --game {game} {memory} --threads 2 --format json".split()


def main() -> None:
    parser = new_parser(__doc__)
    parser.set_defaults(rounds=1)
    parser.add_argument("path")
    args = parser.parse_args()
    solves = [[args.inarow, *arguments(game)] for game in VALUES]
    peer, *solved = in_turn([[args.path], *solves], args.rounds)
    require_same("second player will win" in peer.output, True)
    print(f"c4 takes {peer.seconds:.1f} s and {peer.mebibytes / 1024:.1f} GiB.\n")
    print("| Game | Nodes | Memory | Seconds | Yardsticks |\n|---|--:|--:|--:|--:|")
    for (game, value), timed in zip(VALUES.items(), solved, strict=True):
        answer = json.loads(timed.output)
        require_same(answer["value"], value)
        print(
            f"| `{game}` | {answer['nodes']:,} | {timed.mebibytes / 1024:.1f} GiB "
            f"| {timed.seconds:.1f} | {timed.seconds / peer.seconds:.3f} |"
        )


if __name__ == "__main__":
    main()
