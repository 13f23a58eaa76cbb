"""The command line: arguments in, results on standard output, the rest on error."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

from .._messages import InputError, collecting
from . import _classify, _evaluate, _explain, _verify
from ._arguments import parse
from ._output import as_lines
from ._process import as_a_command

__all__ = ["main"]

_COMMANDS = {
    "predict": _classify.predict,
    "explain": _explain.explain,
    "rank": _classify.rank,
    "evaluate": _evaluate.evaluate,
    "trace": _verify.trace,
    "check": _verify.check,
    "verify": _verify.verify,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Returns 0, 1 for a disagreement, 2 for bad input, 130 for Ctrl-C.

    SIGTERM and SIGHUP raise `SystemExit`, so that what the command started is stopped.
    """
    try:
        with as_a_command():
            args = parse(sys.argv[1:] if argv is None else argv)
            with collecting() as notes:
                result = _COMMANDS[args.command](args)
            texts = dict.fromkeys(f"note: {one.args[0]}" for one in notes)
            _write(result.output, [*result.summary, *texts])
        return result.status
    except (InputError, OSError, MemoryError) as error:
        cause = error.args[0] if isinstance(error, InputError) else str(error)
        with suppress(OSError):
            _write([], [f"manb-ref: error: {cause or 'out of memory'}"])
        return 2
    except KeyboardInterrupt:
        return 130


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
