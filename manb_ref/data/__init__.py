"""From a file or Python objects to a `Table`, and from that to a coded `Dataset`.

| Step                    | Files                                               |
| ----------------------- | --------------------------------------------------- |
| bytes to lines to cells | `_source`, `_delimiter`, `_records`, `_store`       |
| cells to a `Table`      | `_reader`, `_layout`; `_objects` for Python objects |
| roles, types and codes  | `_roles`, `_coding`, `_mdl`, `_doubts`              |
| `Dataset` and `Queries` | `_dataset`, `_classes`, `_counting`, `_queries`     |
"""

from ._mdl import mdl_cuts
from ._reader import read_table
from ._table import Table

__all__ = ["Table", "mdl_cuts", "read_table"]
