"""From a file or Python objects to a `Table`, and from that to a coded `Dataset`.

| Step    | Files                               | Result                              |
| ------- | ----------------------------------- | ----------------------------------- |
| text    | `text`, `formats`                   | lines, unless it is another format  |
| rows    | `rows`, `layout`, `reader`          | records, and which of them are rows |
| table   | `store`, `objects`, `table`         | a `Table` of text, by column        |
| cells   | `cells`                             | a gap, a number or a word           |
| columns | `columns`, `doubts`                 | what a column's cells mean, or stop |
| roles   | `options`, `roles`, `plink`         | the class, and the predictors       |
| dataset | `mdl`, `coding`, `schema`, `dataset`| levels, cuts and counts             |
| test    | `queries`                           | test rows, coded as training was    |
"""

import math
from collections.abc import Sequence
from functools import wraps

from . import mdl
from .reader import read_table
from .table import Table


@wraps(mdl.mdl_cuts)
def mdl_cuts(values: Sequence[float], labels: Sequence[int]) -> list[float]:
    if len(values) != len(labels) or any(map(math.isnan, values)):
        raise ValueError("values must be numbers, one for each of labels")
    return mdl.mdl_cuts(values, labels)


mdl_cuts.__module__ = __name__  # where pickle finds it

__all__ = ["Table", "mdl_cuts", "read_table"]
