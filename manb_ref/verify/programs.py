"""Running another program, and what to say when it gives no answer."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ..messages import InputError, quote

MAX_OUTPUT = 2**22  # bytes, for one run


class NoAnswer(Exception):
    """Why a program gave nothing to compare."""


class TimedOut(NoAnswer):
    pass


class Unreadable(NoAnswer):
    pass


def called(function: Callable[..., Any], *arguments: Any) -> Any:
    """What a user's function returns. Its exception is no error of ours."""
    try:
        return function(*arguments)
    except Exception as error:
        what = f"{type(error).__name__}: {str(error)[:200]}"
        raise NoAnswer(f"it raised {what}") from None


def output_of(
    command: Sequence[str],
    text: str,
    timeout: float,
    limit: int = MAX_OUTPUT,
    file: Path | None = None,
) -> bytes:
    """What it prints, given `text` on standard input; or else what it writes to `file`.

    Neither it nor anything that it started outlives the call.
    """
    # Files, unlike pipes, cannot block either side.
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(text.encode())
        given.seek(0)
        deadline, status = time.monotonic() + timeout, None
        try:
            process = subprocess.Popen(
                command, stdin=given, stdout=out, stderr=err, start_new_session=True
            )
        except OSError as error:
            message = f"cannot start {quote(command[0])}: {error.strerror}"
            raise InputError(message) from None
        try:
            while status is None:
                with suppress(subprocess.TimeoutExpired):
                    status = process.wait(0.005)
                size = sum(os.fstat(one.fileno()).st_size for one in (out, err))
                size += file.stat().st_size if file and file.is_file() else 0
                if size > limit:
                    raise NoAnswer(f"the output is over the limit of {limit:,} bytes")
                if status is None and time.monotonic() > deadline:
                    raise TimedOut(f"no answer within {timeout:g} s (see --timeout)")
        finally:
            _end(process)
        if status:
            err.seek(0)
            raise NoAnswer(f"exit status {status}{_last_words(err.read(limit))}")
        if file is None:
            out.seek(0)
            return out.read(limit)
    if not file.is_file():
        raise NoAnswer("it wrote no file at {out}")
    with file.open("rb") as written:
        return written.read(limit)


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it started."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            tree = ["taskkill", "/T", "/F", "/PID", str(process.pid)]
            subprocess.run(tree, capture_output=True)
    process.kill()
    process.wait()


def _last_words(stderr: bytes) -> str:
    said = re.findall(r"\S(?:.*\S)?", stderr.decode(errors="replace"))
    telling = [k for k, line in enumerate(said) if re.search("Error|Exception", line)]
    if not telling:
        return f": {said[-1][:200]}" if said else ""
    line, *after = said[telling[-1] :]
    if line.endswith(":") and after:  # R gives the cause on the next line
        line += " " + after[0]
    return f": {line[:200]}"
