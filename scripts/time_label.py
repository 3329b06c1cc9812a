#!/usr/bin/env python3
"""Times `inarow label`, file to file, against mawk adding a constant to each line.

Each file has an id and a position on every row, and no position twice.
"""

import filecmp
import subprocess
import tempfile
from pathlib import Path

from timing import in_turn, new_parser, require_same, show

ROWS = 2_000_000
BOARDS = f"list positions --game 5,5,4 --sample {ROWS} --distinct"
# The file's name, its game, and a script that writes it.
FILES = [
    (
        "boards.csv",
        "5,5,4",
        """awk 'BEGIN {print "id,board"} {print NR "," $1}' listed""",
    ),
    (
        "boards.jsonl",
        "5,5,4",
        r"""awk '{print "{\"id\":" NR ",\"board\":\"" $1 "\"}"}' listed""",
    ),
    (
        "moves.csv",
        "connect4",
        f"""echo id,moves; "$0" list games --game connect4 --sample {ROWS} --random-play |
        tr -d '[]' | awk -F '[,\\t]' '{{
            moves = ""
            for (at = 2; at < NF; at += 2) moves = moves ($at + 1)
            if (!seen[moves]++) print NR "," moves
        }}'""",
    ),
]


def main() -> None:
    args = new_parser(__doc__).parse_args()
    inarow = str(Path(args.inarow).resolve())
    with tempfile.TemporaryDirectory() as folder:

        def shell(script: str) -> list[str]:
            """In `script`, $0 is inarow."""
            return ["sh", "-c", f'cd "$1"; {script}', inarow, folder]

        subprocess.run(shell(f'"$0" {BOARDS} >listed'), check=True)
        for name, game, script in FILES:
            subprocess.run(shell(f"({script}) >{name}"), check=True)
            label = f'exec "$0" label {name} --game {game} 2>/dev/null --threads'
            mawk = f"""exec mawk '{{print $0 ",constant"}}' {name}"""
            commands = [
                f"{command} >out" for command in (mawk, f"{label} 1", f"{label} 2")
            ]
            theirs, *ours = in_turn(
                list(map(shell, commands)), args.rounds, shell("rm -f out; sync")
            )
            show(f"{name}, mawk", theirs)
            for threads, timed in enumerate(ours, 1):
                ratio = theirs.seconds / timed.seconds
                show(
                    f"{name}, --threads {threads}", timed, f"{ratio:.2f} times as fast"
                )
            if name == "boards.csv":
                found = r"tail -n +2 out | cut -d , -f 2,3 | tr , '\t' >found"
                subprocess.run(shell(found), check=True)
                require_same(
                    filecmp.cmp(f"{folder}/found", f"{folder}/listed", False), True
                )


if __name__ == "__main__":
    main()
