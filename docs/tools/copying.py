"""What the copy button of a block gives. The tests run this same text."""

import doctest
import re

RUNNABLE = "pycon|python|console|sh"  # in a block that has no title
COMMAND = re.compile(r"^\$ (.*\n?(?:> .*\n?)*)", re.M)


def copied(language, text):
    """Without prompts and output."""
    if language == "console":
        return "".join(COMMAND.findall(text)).replace("\n> ", "\n")
    if language == "pycon":
        statements = [one.source for one in doctest.DocTestParser().get_examples(text)]
        # At a prompt, only an empty line ends a loop or a definition.
        return "".join(s + "\n" if s.count("\n") > 1 else s for s in statements)
    return text
