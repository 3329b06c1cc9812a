#!/usr/bin/env python3
"""Times `inarow label` on random 3×3 boards, file to file on two threads, against mawk.

mawk only copies each line and adds a fixed status.
"""

import filecmp
import subprocess
import tempfile
from pathlib import Path

from timing import in_turn, new_parser, require_same, show

ROWS = 10_000_000


def main() -> None:
    args = new_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def shell(script: str) -> list[str]:
            """In `script`, $0 is inarow and $1 the folder."""
            return ["sh", "-c", script, args.inarow, name]

        def label(file: str, fields: str) -> list[str]:
            options = f"--threads 2 --fields {fields}"
            return shell(f'exec "$0" label "$1/{file}" {options} >"$1/{file}.{fields}"')

        for script in [
            f'"$0" list positions --sample {ROWS} >"$1/listed"',
            'cut -f 1 "$1/listed" >"$1/all"',
            f'head -n {ROWS // 10} "$1/all" >"$1/tenth"',
        ]:
            subprocess.run(shell(script), check=True)
        mawk = """exec mawk '{print $0 ",Pending (winnable)"}' "$1/all" >"$1/mawk" """
        theirs, statuses, values, tenth = in_turn(
            [
                shell(mawk),
                label("all", "status"),
                label("all", "status,value,plies"),
                label("tenth", "status"),
            ],
            args.rounds,
            prepare=shell('rm -f "$1/mawk" "$1"/*.status*; sync'),
        )
        found = 'tail -n +2 "$1/all.status" | cut -d , -f 1,2 | tr , "\\t" >"$1/found"'
        for command in [label("all", "status"), shell(found)]:
            subprocess.run(command, check=True)
        require_same(filecmp.cmp(folder / "found", folder / "listed", False), True)
    show("mawk", theirs)
    show("status", statuses, f"{theirs.seconds / statuses.seconds:.1f} times as fast")
    ratio = values.seconds / statuses.seconds
    show("status,value,plies", values, f"{ratio:.2f} times as long as status")
    ratio = statuses.seconds / tenth.seconds
    show("a tenth of the rows", tenth, f"all take {ratio:.1f} times as long")


if __name__ == "__main__":
    main()
