"""Split large jobs so that working memory stays fixed."""

from collections.abc import Iterator

_NUMBERS_AT_ONCE = 1 << 16


def chunks(total: int, width: int = 1) -> Iterator[slice]:
    """Consecutive slices of range(total), for rows that each need `width` numbers of scratch."""
    step = max(1, _NUMBERS_AT_ONCE // width)
    for start in range(0, total, step):
        yield slice(start, min(start + step, total))


def chunk_sizes(total: int, width: int = 1) -> Iterator[int]:
    return (rows.stop - rows.start for rows in chunks(total, width))
