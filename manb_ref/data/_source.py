"""From a path to numbered lines of text: gzip, encodings, and what is not text."""

import gzip
import io
import json
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

from .._messages import InputError, note, quote
from .._progress import track

MAX_LINE = 2**25  # characters
MAX_EXPANSION = 500  # of a gzip file, once it has given _EXPANSION_FROM characters
_EXPANSION_FROM = 2**22
_AS_CSV = "; save it as CSV"
_BINARY = {
    b"PK\x03\x04": "an Excel or OpenDocument workbook, or a zip archive" + _AS_CSV,
    b"\xd0\xcf\x11\xe0": "an Excel workbook" + _AS_CSV,
    b"PAR1\x15": "a Parquet file" + _AS_CSV,
    b"%PDF-": "a PDF file" + _AS_CSV,
    b"\xfd7zXZ": "an xz archive; unpack it",
    b"\x6c\x1b\x01": "a .bed file; make a .raw with: plink --bfile NAME --recode A",
    b"\x6c\x1b\x10": "a .pgen file; make a .raw with: plink2 --pfile NAME --export A",
    b"BCF\x02": "a BCF file; make a .raw with: plink --bcf FILE --recode A",
}

T = TypeVar("T")
Lines = Iterator[tuple[int, str]]


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


def read_text(path: str, encoding: str | None, read: Callable[[Lines], T]) -> T:
    """What `read` makes of a file's lines, or of standard input's for "-".

    Every line end is "\\n". A file that turns out not to be UTF-8 is read once more,
    as Windows-1252.
    """
    name = source_name(path)
    try:
        with ExitStack() as stack:
            file = _rereadable(path, stack)
            start = file.tell()
            try:
                return read(_lines(file, name, encoding))
            except UnicodeDecodeError as error:
                if encoding or error.encoding != "utf-8":
                    raise
                text = error.object[max(0, error.start - 20) : error.start + 20]
            file.seek(start)
            result = read(_lines(file, name, "cp1252"))
            example = quote(text.decode("cp1252"))
            message = f"not UTF-8, so read as Windows-1252; if {example} looks wrong"
            note("encoding", f"{name}: {message}, use --encoding")
            return result
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name}: the gzip data is truncated or damaged") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
    except UnicodeError:
        raise InputError(
            f"{name}: not valid {encoding or 'UTF-8, UTF-16 or Windows-1252'} text; name "
            "its encoding with --encoding, unless it is a binary file; save it as CSV then"
        ) from None


def _rereadable(path: str, stack: ExitStack) -> IO[bytes]:
    """The open file; a copy if it is a pipe."""
    if path == "-" and sys.stdin is None:
        raise OSError("it is closed")
    file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))  # noqa: SIM115
    if file.seekable():
        return file
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    copy.seek(0)
    return copy


def _lines(file: IO[bytes], name: str, encoding: str | None) -> Lines:
    stream: Any = (
        gzip.GzipFile(fileobj=file, mode="rb")
        if _head(file)[:2] == b"\x1f\x8b"
        else file
    )
    head = _head(stream)
    if not encoding:
        encoding = json.detect_encoding(head)
        kind = next((v for magic, v in _BINARY.items() if head.startswith(magic)), None)
        controls = re.findall(r"[\0-\x08\x0e-\x19]", head.decode(encoding, "ignore"))
        if kind or len(controls) > len(head) / 50:
            raise InputError(f"{name}: this is {kind or 'a binary file' + _AS_CSV}")
    try:
        text = io.TextIOWrapper(stream, encoding)
    except LookupError:
        raise InputError(f"--encoding {quote(encoding)} is not known") from None
    lines = _numbered(text, None if stream is file else file, name)
    return iter(track(lines, f"reading {name}: line"))


def _head(file: IO[bytes]) -> bytes:
    head = file.read(4096)
    file.seek(-len(head), io.SEEK_CUR)
    return head


def _numbered(text: io.TextIOWrapper, packed: IO[bytes] | None, name: str) -> Lines:
    number, size, allowed = 0, 0, _EXPANSION_FROM
    try:
        while line := text.readline(MAX_LINE + 1):
            number += 1
            if len(line) > MAX_LINE:
                raise InputError(
                    f"{name}, line {number}: longer than the limit of {MAX_LINE:,} "
                    "characters for a line"
                )
            if packed and (size := size + len(line)) > allowed:  # noqa: SIM102
                if size > (allowed := MAX_EXPANSION * packed.tell()):
                    raise InputError(
                        f"{name}: expands past the limit of {MAX_EXPANSION} times its "
                        "gzipped size; unzip it first if that is intended"
                    )
            yield number, line if number > 1 else line.removeprefix("\ufeff")
    finally:
        if not text.closed:
            text.detach()  # or it would close the file, which may be read again
