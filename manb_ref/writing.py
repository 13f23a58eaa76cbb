"""The one way in which the package writes a file.

It never replaces an input, and never a file that it did not write for the same purpose.
A writer is made before the work starts, so that a refusal costs no time.
"""

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from .messages import InputError, quote

Identity = tuple[int, int] | None  # a file's device and inode, whatever its name
Writer = Callable[[Iterable[str]], None]
_UTF_8 = "utf-8", "surrogateescape"


def identity(file: str | os.PathLike[str] | int) -> Identity:
    """Of a path, a descriptor, or "-" for standard input; None if there is no such file."""
    try:
        status = os.stat(0 if file == "-" else file)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def file_writer(
    option: str,
    path: Any,
    ours: Callable[[Path], bool],
    inputs: Collection[Identity] = (),
) -> Writer:
    """A function that writes the file whole, or leaves it as it was.

    `ours` says whether a file that is already there is an earlier result of `option`.
    """
    named = os.fspath(path) if isinstance(path, str | os.PathLike) else ""
    if os.path.basename(named) in ("", "-", ".", ".."):
        raise InputError(f"{option} takes the path of a file, not {quote(path)}")
    # What is checked must be what is written, even through a folder that is absent.
    path = Path(named if os.path.exists(named) else os.path.realpath(named))
    if (file := identity(path)) and file in inputs and path.is_file():
        raise InputError(f"{option} would overwrite the input {path}; name another")
    for stream in 1, 2, *map(int, re.findall(r"/fd/(\d{1,9})$", named)):
        if file and file == identity(stream):  # opened anew, it would lose its place
            return lambda text: _write(os.dup(stream), text)
    if file and not path.is_file() and not path.is_dir():  # a pipe or a device
        return lambda text: _write(path, text)
    try:
        with suppress(FileNotFoundError):
            path.open("r+").close()  # it may be read-only, a folder, or a loop of links
        TemporaryFile(dir=path.resolve().parent).close()
        foreign = file and path.stat().st_size and not ours(path)
    except OSError as error:
        raise InputError(f"{option}: cannot write {path}: {error.strerror}") from None
    if foreign:
        raise InputError(
            f"{option} would overwrite {path}, which is not as an earlier {option} "
            "left it; name another, or remove it first"
        )
    return lambda text: _replace(path.resolve(), text)


def folder_writer(
    option: str, folder: str, names: Iterable[str], inputs: Collection[Identity] = ()
) -> Callable[[Mapping[str, str]], None]:
    """A function that writes texts under these names, which may have folders in them.

    A table does not show who wrote it, so a hidden file keeps the digest of each. That
    is written first, so that a run which fails midway leaves no table unaccounted for.
    """
    if not folder:
        raise InputError(f"{option} takes the path of a folder, not ''")
    folder = os.path.realpath(folder)
    record, digests = Path(folder, f".manb_ref{option[1:]}"), set()
    with suppress(OSError, ValueError):
        digests = set(re.findall(r"[0-9a-f]{64}", record.read_text("ascii")))

    def ours(path: Path) -> bool:
        return bool(digests) if path == record else _digest(path) in digests

    for path in [record, *(Path(folder, name) for name in names)]:
        while not path.parent.exists():  # a folder yet to be made needs as a file does
            path = path.parent
        file_writer(option, path, ours, inputs)

    def write(texts: Mapping[str, str]) -> None:
        new = {sha256(text.encode(*_UTF_8)).hexdigest() for text in texts.values()}
        known = "\n".join(sorted(digests | new))
        for name, text in {record.name: known, **texts}.items():
            (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            file_writer(option, path, ours, inputs)([text])

    return write


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, sha256).hexdigest()


def _write(target: Path | int, text: Iterable[str]) -> None:
    with open(target, "wb") as file:
        file.writelines(piece.encode(*_UTF_8) for piece in text)


def _replace(path: Path, text: Iterable[str]) -> None:
    with TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        _write(draft := Path(folder, path.name), text)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
