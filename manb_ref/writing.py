"""The one way in which the package writes a file.

It never replaces an input, and never a file that it did not write for the same purpose.
A writer is made before the work starts, so that a refusal costs no time.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from .messages import InputError, quote

Identity = tuple[int, int] | None  # a file's device and inode, whatever its name
Writer = Callable[[Iterable[str]], None]


def identity(file: str | os.PathLike[str] | int) -> Identity:
    """Of a path or a descriptor; None if there is no such file."""
    try:
        status = os.stat(file)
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
        if file:
            path.open("a").close()  # it may be read-only, or a folder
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

    A table does not show who wrote it, so a hidden file keeps the digest of each.
    """
    folder = os.path.realpath(folder)
    record, digests = Path(folder, f".manb_ref{option[1:]}"), {}
    with suppress(OSError, ValueError, TypeError):
        digests = dict(json.loads(record.read_bytes()))

    def ours(path: Path) -> bool:
        if path == record:
            return bool(digests)
        return digests.get(path.relative_to(folder).as_posix()) == _digest(path)

    for path in [record, *(Path(folder, name) for name in names)]:
        while not path.parent.exists():  # a folder yet to be made needs as a file does
            path = path.parent
        file_writer(option, path, ours, inputs)

    def write(texts: Mapping[str, str]) -> None:
        for name, text in texts.items():
            (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            file_writer(option, path, ours, inputs)([text])
            digests[name] = _digest(path)
        file_writer(option, record, ours, inputs)([json.dumps(digests, indent=0)])

    return write


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write(target: Path | int, text: Iterable[str]) -> None:
    with open(
        target, "w", encoding="utf-8", errors="surrogateescape", newline=""
    ) as file:
        file.writelines(text)


def _replace(path: Path, text: Iterable[str]) -> None:
    with TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        _write(draft := Path(folder, path.name), text)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
