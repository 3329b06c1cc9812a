"""What a long call reports: a progress bar in a terminal or a notebook, and notes in the log."""

from __future__ import annotations

import logging
import sys
import threading
import time
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

_QUIET_SECONDS = 2


class Meter:
    """It shows nothing for its first seconds, and leaves nothing behind."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._bar: tqdm[NoReturn] | None = None

    def show(self, stage: str, done: int, total: int | None) -> None:
        if self._bar is not None and (self._bar.total != total or self._bar.n > done):
            self.close()
        if self._bar is None:
            if time.monotonic() - self._started < _QUIET_SECONDS or not _is_watched():
                return
            # To import it takes longer than most calls do.
            from tqdm import tqdm

            self._bar = tqdm(
                desc=stage,
                total=total,
                initial=done,
                unit="",
                unit_scale=True,
                leave=False,
            )
        self._bar.set_description_str(stage, refresh=False)
        self._bar.update(done - self._bar.n)

    def note(self, message: str) -> None:
        # The bar comes back below the note.
        self.close()
        logging.getLogger("inarow").warning(message)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def _is_watched() -> bool:
    if sys.stderr is None or threading.current_thread() is not threading.main_thread():
        return False
    return sys.stderr.isatty() or "ipykernel" in sys.modules
