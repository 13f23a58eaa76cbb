"""Other conventions and common mistakes, by id."""

from collections.abc import Mapping
from typing import Any

from ._json import shipped

MISTAKES: dict[str, str] = shipped("mistakes.json")  # what the other program does
Causes = Mapping[str, Any]  # some of those ids, each with its setting
Group = list[tuple[str, Any]]  # causes of which at most one applies
