"""The command line: arguments in, results on standard output, the rest on error."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module

from .._messages import InputError, collecting
from ._arguments import parse
from ._output import Result, as_lines
from ._process import as_a_command

__all__ = ["main"]

# A command's function has its name, in a module that is loaded only when it is needed.
_MODULES = {
    **dict.fromkeys(["predict", "rank"], "._classify"),
    **dict.fromkeys(["trace", "check", "verify"], "._verify"),
    "explain": "._explain",
    "evaluate": "._evaluate",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, by default the process's own arguments.

    Returns 0, 1 for a disagreement, 2 for bad input, 130 for Ctrl-C.
    SIGTERM and SIGHUP raise `SystemExit`, so that what the command started is stopped.
    """
    try:
        with as_a_command():
            args = parse(sys.argv[1:] if argv is None else argv)
            module = import_module(_MODULES[args.command], __name__)
            with collecting() as notes:
                result: Result = getattr(module, args.command)(args)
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
