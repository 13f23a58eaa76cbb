"""From a file or Python objects to a `Table`, and from that to a coded `Dataset`.

| Step    | Files                       | Result                                      |
| ------- | --------------------------- | ------------------------------------------- |
| text    | `text`, `formats`           | numbered lines, unless it is another format |
| rows    | `rows`, `layout`            | records of cells; where the table is        |
| table   | `store`, `reader`, `objects`| a `Table` of text, by column                |
| cells   | `cells`                     | a gap, a number or a word                   |
| columns | `columns`, `doubts`         | what a column's cells mean, or a stop       |
| roles   | `options`, `roles`, `plink` | the class, and the predictors               |
| dataset | `coding`, `mdl`, `dataset`  | levels, cuts and counts                     |
| test    | `queries`                   | test rows, coded as training was            |
"""

from .cells import number as number
from .cells import text_of as text_of
from .dataset import Dataset as Dataset
from .dataset import make_dataset as make_dataset
from .mdl import mdl_cuts
from .objects import as_labels as as_labels
from .objects import as_table as as_table
from .options import DataOptions as DataOptions
from .queries import Queries as Queries
from .queries import make_queries as make_queries
from .reader import read_table
from .schema import Schema as Schema
from .table import Table

__all__ = ["Table", "mdl_cuts", "read_table"]
