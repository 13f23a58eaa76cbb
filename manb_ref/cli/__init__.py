"""The command line: arguments in, results on standard output, the rest on error."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from .._messages import InputError, collecting
from . import _classify, _explain, _verify
from ._arguments import parse
from ._output import Result, printable

__all__ = ["main"]

_COMMANDS = {
    "predict": _classify.predict,
    "explain": _explain.explain,
    "rank": _classify.rank,
    "evaluate": _classify.evaluate,
    "trace": _verify.trace,
    "check": _verify.check,
    "verify": _verify.verify,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Returns 0, 1 for a disagreement, 2 for bad input, 130 for Ctrl-C."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8", errors="backslashreplace", newline="\n"
            )
    digits, threshold = sys.get_int_max_str_digits(), gc.get_threshold()
    # A wide model is millions of lists, and none is garbage.
    gc.set_threshold(1_000_000)
    sys.set_int_max_str_digits(0)  # for --exact, whose own limit bounds them
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        with collecting() as notes:
            result = _COMMANDS[args.command](args)
        _write(
            result,
            [f"note: {text}" for text in dict.fromkeys(n.args[0] for n in notes)],
        )
        return result.status
    except (InputError, OSError, MemoryError) as error:
        print(
            f"manb-ref: error: {printable((error.args[0] if isinstance(error, InputError) else str(error)) or 'out of memory')}",
            file=sys.stderr,
        )
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        sys.set_int_max_str_digits(digits)
        gc.set_threshold(*threshold)


def _write(result: Result, notes: list[str]) -> None:
    summary = (printable(line) + "\n" for line in [*result.summary, *notes])
    for stream, text in ((sys.stdout, result.output), (sys.stderr, summary)):
        try:
            stream.writelines(text)
            stream.flush()
        except OSError as error:
            # Or Python would try the stream again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if not isinstance(error, BrokenPipeError):
                raise
