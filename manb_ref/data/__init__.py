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

from .mdl import mdl_cuts
from .reader import read_table
from .table import Table

__all__ = ["Table", "mdl_cuts", "read_table"]
