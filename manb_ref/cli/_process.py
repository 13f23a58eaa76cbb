"""The interpreter as a command needs it: its streams, its limits and its signals."""

import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from .._messages import InputError

_ENDINGS = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def as_a_command() -> Iterator[None]:
    _prepare_streams()
    with ExitStack() as undo:
        undo.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(5_000_000)  # a wide model is millions of lists, none garbage
        undo.callback(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
        sys.set_int_max_str_digits(0)  # for --exact, whose own limit bounds them
        for number in _ENDINGS:
            if signal.getsignal(number) == signal.SIG_DFL:  # nohup has its way
                with suppress(ValueError):  # only the main thread may handle signals
                    signal.signal(number, _end)
                    undo.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _prepare_streams() -> None:
    """A closed stream is None. Input then reads as empty, and the summary is dropped."""
    no_output = sys.stdout is None
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
        elif mode == "w" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8", errors="backslashreplace", newline="\n"
            )
    if no_output:
        raise InputError("standard output is closed")


def _end(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second one must not cut the cleanup short
    sys.exit(128 + number)
