"""Time, memory and threads, as the native calls take them."""

from numbers import Real

Given = tuple[float | None, int | None, int | None]

_MOST_THREADS = 1024


def limits(
    time_limit: float | None = None,
    memory: float | None = None,
    threads: int | None = None,
) -> Given:
    for name, number, least, most, meaning in [
        ("time_limit", time_limit, 0, float("inf"), "seconds, from 0"),
        ("memory", memory, 0, 2**63, "bytes, such as 2e9"),
        ("threads", threads, 1, _MOST_THREADS, f"threads, from 1 to {_MOST_THREADS}"),
    ]:
        if number is not None and not (
            isinstance(number, Real) and least <= float(number) <= most
        ):
            raise ValueError(f"{name} is {number!r}, and must be a number of {meaning}")
    return (
        time_limit,
        None if memory is None else int(memory),
        None if threads is None else int(threads),
    )
