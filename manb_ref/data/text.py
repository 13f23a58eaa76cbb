"""From a path to numbered lines of text."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from ..messages import InputError, quote
from ..progress import track
from .formats import refuse_binary

MAX_LINE = 2**25  # characters
MAX_EXPANSION = 500  # of a gzip file, once it has given FREE_SIZE bytes
FREE_SIZE = 2**22
ESCAPED = re.compile("[\udc80-\udcff]")  # a byte that was kept as it came

Line = tuple[int, str]  # with its number
Lines = Iterator[Line]  # from 1; every line end is "\n"


class _Borrowed(io.RawIOBase):
    """A stream that leaves its file open, and knows how much was read, even of a pipe."""

    def __init__(self, file: Any, zipped: "_Borrowed | None" = None) -> None:
        self.file, self.zipped, self.size = file, zipped, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self.file.readinto(buffer)
        self.size += size
        if self.zipped and self.size > max(FREE_SIZE, MAX_EXPANSION * self.zipped.size):
            limit = f"the limit of {MAX_EXPANSION} times its gzipped size"
            raise OSError(f"expands past {limit}; unzip it first")
        return size


@contextmanager
def open_text(path: str, encoding: str | None = None) -> Iterator[tuple[str, Lines]]:
    """The name and the lines of a file, plain or gzipped, or of standard input for "-".

    A byte that the encoding lacks becomes a surrogate escape, so that any 8-bit text
    is compared, and later written, as the bytes that it came in.
    """
    source = "standard input" if path == "-" else path
    try:
        if path == "-" and sys.stdin is None:
            raise OSError("it is closed")
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            stream: Any = io.BufferedReader(_Borrowed(file), 2**16)
            if stream.peek(2).startswith(b"\x1f\x8b"):
                zipped = _Borrowed(stream)
                unzipped = _Borrowed(gzip.GzipFile(fileobj=zipped, mode="rb"), zipped)
                stream = io.BufferedReader(unzipped, 2 * FREE_SIZE)  # to refuse early
            head = stream.peek(4096)[:4096]
            encoding = encoding or json.detect_encoding(head)
            try:
                text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            except (LookupError, TypeError):
                raise InputError(f"--encoding {quote(encoding)} is not known") from None
            refuse_binary(head, encoding, source)
            yield source, _numbered(text, source)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{source}: the gzip data is truncated or damaged") from None
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from None
    except UnicodeError:
        raise InputError(f"{source}: not valid {encoding}; see --encoding") from None


def _numbered(text: io.TextIOWrapper, source: str) -> Lines:
    lines = iter(lambda: text.readline(MAX_LINE + 1), "")
    for number, line in enumerate(track(lines, f"reading {source}: line"), 1):
        if len(line) > MAX_LINE:
            limit = f"the limit of {MAX_LINE:,} characters for a line"
            raise InputError(f"{source}, line {number}: longer than {limit}")
        if line[-1] != "\n":  # the last line: DOS ends a file with Ctrl-Z
            line = line.rstrip("\x1a\0") + "\n"
        yield number, line.removeprefix("\ufeff")  # a joined file may have several


def in_another_encoding(text: str, others: Iterable[str]) -> bool:
    """Whether this text, or the others that are not ASCII, but not both, kept their bytes."""
    escaped = ESCAPED.search
    theirs = {bool(escaped(other)) for other in others if not other.isascii()}
    return not text.isascii() and theirs == {not escaped(text)}
