"""The command line: arguments in, results on standard output, the rest on error."""

import gc
import io
import os
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from ..messages import InputError, Loss, collecting
from ..text import as_lines
from .arguments import parse

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, by default the process's own arguments.

    Returns 0, 1 for a disagreement, 2 for bad input, 130 for Ctrl-C.
    SIGTERM and SIGHUP raise `SystemExit`, so that what the command started is stopped.
    """
    try:
        _prepare_streams()
        with _as_a_command():
            command, args = parse(sys.argv[1:] if argv is None else argv)
            with collecting() as notes:
                result = command(args)
            said = dict.fromkeys(one.args[0] for one in notes)
            noted = [f"note: {text}" for text in said if not isinstance(text, Loss)]
            _write(result.output, [*result.summary, *noted])
        return result.status
    except (InputError, OSError, MemoryError) as error:
        cause = error.args[0] if isinstance(error, InputError) else str(error)
        with suppress(OSError):
            _write([], [f"manb-ref: error: {cause or 'out of memory'}"])
        return 2
    except KeyboardInterrupt:
        return 130


def _prepare_streams() -> None:
    """A closed stream is None. Input then reads as empty, and the summary is dropped."""
    no_output = sys.stdout is None
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
        elif mode == "w" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    if no_output:
        raise InputError("standard output is closed")


@contextmanager
def _as_a_command() -> Iterator[None]:
    """The interpreter's limits and signals as a command needs them, for a while."""
    with ExitStack() as undo:
        undo.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(5_000_000)  # a wide model is millions of lists, none garbage
        undo.callback(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
        sys.set_int_max_str_digits(0)  # for --exact, whose own limit bounds them
        for number in (x for x in signal.Signals if x.name in ("SIGTERM", "SIGHUP")):
            if signal.getsignal(number) == signal.SIG_DFL:  # nohup has its way
                with suppress(ValueError):  # only the main thread may handle signals
                    signal.signal(number, _end)
                    undo.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _end(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second one must not cut the cleanup short
    sys.exit(128 + number)


def _write(output: Iterable[str], summary: list[str]) -> None:
    for stream, text in ((sys.stdout, output), (sys.stderr, as_lines(summary))):
        try:
            stream.writelines(text)
            stream.flush()
        except OSError as error:
            # Or Python would try the stream again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if not isinstance(error, BrokenPipeError):
                raise
