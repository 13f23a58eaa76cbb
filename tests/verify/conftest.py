import json

import pytest
from verify.ports import as_csv


@pytest.fixture
def files(write):
    """Writes a training and a test table, and returns their paths."""

    def files(train, test):
        names = [*(f"x{i}" for i in range(1, len(train[0]))), "class"]
        tables = {"train.csv": train, "test.csv": test}
        return [
            write(as_csv(x, names[: len(x[0])]), name) for name, x in tables.items()
        ]

    return files


@pytest.fixture
def check(run, write):
    """The report of `check --json` on their text, or on a value to be written as JSON."""

    def check(paths, theirs, *options):
        text = theirs if isinstance(theirs, str) else json.dumps(theirs)
        result = run("check", *paths, write(text, "theirs"), "--json", *options)
        if result.status == 2:
            return {"agree": None, "stop": result.error}
        report = json.loads(result.out, parse_constant=pytest.fail)
        assert result.status == int(not report["agree"])
        return report

    return check
