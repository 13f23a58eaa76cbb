"""Running another program, and what to say when it gives no answer."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

from .._messages import InputError, quote

MAX_OUTPUT = 2**22  # bytes, for one run


class NoAnswer(Exception):
    """Why a program gave nothing to compare."""


class TimedOut(NoAnswer):
    pass


def called(function: Callable[..., Any], *arguments: Any) -> Any:
    """What a user's function returns. Its exception is its answer's lack."""
    try:
        return function(*arguments)
    except Exception as error:
        raise NoAnswer(
            f"it raised {type(error).__name__}: {str(error)[:200]}"
        ) from None


def run(
    command: Sequence[str], text: str, timeout: float, limit: int = MAX_OUTPUT
) -> bytes:
    """Its standard output. Neither it nor anything that it started outlives the call."""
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
                if sum(os.fstat(file.fileno()).st_size for file in (out, err)) > limit:
                    raise NoAnswer(f"the output is over the limit of {limit:,} bytes")
                if status is None and time.monotonic() > deadline:
                    raise TimedOut(f"no answer within {timeout:g} s (see --timeout)")
        finally:
            _end(process)
        out.seek(0)
        err.seek(0)
        if status:
            raise NoAnswer(f"exit status {status}{_last_words(err.read())}")
        return out.read(limit)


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
    said = list(
        filter(None, map(str.strip, stderr.decode(errors="replace").splitlines()))
    )
    telling = [line for line in said if "Error" in line or "Exception" in line] or said
    return f": {telling[-1][:200]}" if telling else ""
