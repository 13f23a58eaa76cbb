"""From a path to numbered lines of text."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from ..messages import InputError, quote
from ..progress import track
from ..writing import Identity, identity
from .formats import refuse_binary

MAX_LINE = 2**25  # characters
MAX_EXPANSION = 500  # of a gzip file, once it has given EXPANSION_FROM characters
EXPANSION_FROM = 2**22

Lines = Iterator[tuple[int, str]]


class Text(NamedTuple):
    source: str  # as messages name it
    lines: Lines  # numbered from 1; every line end is "\n"
    encoding: str = "utf-8"
    file: Identity = None


class _Metered(io.RawIOBase):
    """A stream that knows how much was read, even of a pipe, and leaves its file open."""

    def __init__(self, file: Any) -> None:
        self.file, self.size = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self.file.readinto(buffer)
        self.size += size
        return size


@contextmanager
def open_text(path: str, encoding: str | None = None) -> Iterator[Text]:
    """The text of a file, plain or gzipped, or of standard input for "-".

    A byte that the encoding lacks becomes a surrogate escape, so that any 8-bit text
    is compared, and later written, as the bytes that it came in.
    """
    source = "standard input" if path == "-" else path
    if path == "-" and sys.stdin is None:
        raise InputError(f"{source}: it is closed")
    try:
        with ExitStack() as stack:
            file = (
                sys.stdin.buffer
                if path == "-"
                else stack.enter_context(open(path, "rb"))
            )
            meter = _Metered(file)
            stream: Any = io.BufferedReader(meter, 2**16)
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = gzip.GzipFile(fileobj=stream, mode="rb")
            head = stream.peek(4096)[:4096]
            encoding = encoding or json.detect_encoding(head)
            try:
                text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            except LookupError:
                raise InputError(f"--encoding {quote(encoding)} is not known") from None
            refuse_binary(head, encoding, source)
            lines = track(_numbered(text, meter, source), f"reading {source}: line")
            yield Text(source, iter(lines), encoding, _identity(file))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{source}: the gzip data is truncated or damaged") from None
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from None
    except UnicodeError:
        raise InputError(
            f"{source}: not whole {encoding} text; if it is not cut short, name its "
            "encoding with --encoding"
        ) from None


def _identity(file: Any) -> Identity:
    with suppress(io.UnsupportedOperation):  # standard input may be held in memory
        return identity(file.fileno())
    return None


def _numbered(text: io.TextIOWrapper, meter: _Metered, source: str) -> Lines:
    number = size = 0
    allowed = EXPANSION_FROM
    while line := text.readline(MAX_LINE + 1):
        number += 1
        size += len(line)
        if size > allowed:
            allowed = min(MAX_EXPANSION * meter.size, size + MAX_LINE)
            if len(line) > MAX_LINE:
                raise InputError(
                    f"{source}, line {number}: longer than the limit of {MAX_LINE:,} "
                    "characters for a line"
                )
            if size > allowed:
                raise InputError(
                    f"{source}: expands past the limit of {MAX_EXPANSION} times its "
                    "gzipped size; unzip it first if that is intended"
                )
        if line[-1] != "\n":  # the last line: DOS ends a file with Ctrl-Z
            line = line.rstrip("\x1a\0") + "\n"
        yield number, line if number > 1 else line.removeprefix("\ufeff")


def in_another_encoding(text: str, others: Iterable[str], encoding: str) -> bool:
    """Whether a text that is none of the others shows that their files' encodings differ.

    Either just one of the two is valid in `encoding`, or one is the other's UTF-8 misread.
    """

    def invalid(x: str) -> bool:
        return bool(re.search("[\udc80-\udcff]", x))

    def misread(a: str, b: str) -> bool:
        return a.encode(encoding, "replace") == b.encode("utf-8", "replace")

    return not text.isascii() and any(
        invalid(text) != invalid(other) or misread(text, other) or misread(other, text)
        for other in others
        if not other.isascii()
    )
