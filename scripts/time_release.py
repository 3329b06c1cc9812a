#!/usr/bin/env python3
"""Times whole processes in turn with those of an earlier release, whose program is at PATH."""

from pathlib import Path

from timing import in_turn, new_parser

POSITIONS = Path(__file__).resolve().parent.parent / "tests/data/values-5-5-4.csv"
# Each with how many times the rounds it takes: a short job is noisier.
JOBS = {
    "winner X../.O./...": 40,
    "analyse X../.O./...": 40,
    "list games": 4,
    "count --game 5,5,4": 2,
    "count --game 4,5,4 --values": 4,
    "count --game 4,6,4 --gravity": 2,
    "count --game 6,6,4 --games-only": 2,
    "solve --game 5,5,4": 20,
    "solve --game 7,7,5": 10,
    "solve --game 7,8,5": 2,
    "solve --game 9,4,4": 1,
    # On two threads its time varies by half from run to run.
    "solve --game connect4 --threads 1": 1,
    "label POSITIONS --game 5,5,4 --fields value": 4,
}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("path")
    args = parser.parse_args()
    print("| Job | Release | Now | Ratio |\n|---|--:|--:|--:|")
    for job, repeats in JOBS.items():
        words = [
            str(POSITIONS) if word == "POSITIONS" else word for word in job.split()
        ]
        commands = [[program, *words] for program in (args.path, args.inarow)]
        old, new = (run.seconds for run in in_turn(commands, repeats * args.rounds))
        print(f"| `{job}` | {old:.4f} s | {new:.4f} s | {new / old:.2f} |")


if __name__ == "__main__":
    main()
