"""The commands and their options, as tables."""

from typing import NamedTuple


class Option(NamedTuple):
    flag: str
    value: (
        str  # "" for a switch; a|b for choices; else a name that VALUES may give a type
    )
    help: str  # with the default in brackets
    commands: str = ""  # those that take it; "" for all that its group applies to


# command: its files, of which the one with ? is optional; and what it prints
COMMANDS = {
    "predict": ("train test", "class probabilities for each test row (the default)"),
    "explain": ("train test", "how the prediction for one test row comes about"),
    "rank": ("train", "the predictors, by MANB's posterior that they matter"),
    "evaluate": ("data", "accuracy, AUC and log loss on held-out rows"),
    "trace": ("train test?", "every intermediate value, as JSON"),
    "check": ("train test theirs", "whether another program's output agrees with ours"),
    "verify": ("", "where another program, which it runs, departs from ours"),
}
FILES = {
    "train": "labelled rows: delimited text, plain or gzipped; - for standard input",
    "data": "labelled rows: delimited text, plain or gzipped; - for standard input",
    "test": "rows to classify; the class column is optional",
    "theirs": "their probabilities or ranking as CSV, or their trace as JSON",
}
WHOLE, REAL = {"N", "C", "K", "SEED"}, {"A", "F", "L", "T", "SECONDS"}
LISTS = {"COLS", "NAMES", "TOKENS"}
PATHS = {"FILE", "DIR", "TRAIN TEST"}
_NOT_RANK = "predict explain evaluate trace check verify"

# fmt: off
GROUPS = {
    "options": [
        Option("--log", "", "print natural logs of the probabilities", "predict"),
        Option("--exact", "", "print exact fractions (manb, nb)", "predict"),
        Option("--row", "N", "the test row to explain, from 1 (1)", "explain"),
        Option("--top", "C", "print only the C strongest predictors (all)", "rank"),
        Option("--top", "C", "list the C terms that move the odds most (10)", "explain"),
        Option("--repeats", "N", "random splits (100), or rounds of --folds (1)", "evaluate"),
        Option("--test-fraction", "F", "share of the rows held out (0.1)", "evaluate"),
        Option("--folds", "K", "cross-validate in K stratified folds instead", "evaluate"),
        Option("--predictions", "FILE", "write every held-out prediction as CSV", "evaluate"),
        Option("--jobs", "N", "number of processes (1)", "evaluate"),
        Option("--tolerance", "T", "allowed error of arithmetic in ln P; that of their "
               "printed digits is always added (by the size of the table)",
               "check verify"),
        Option("--data", "TRAIN TEST", "shrink these files; skip the ladder", "verify"),
        Option("--save", "DIR", "write the failing table as train.csv and test.csv", "verify"),
        Option("--groups", "NAMES", "the groups of the suite's cases to run (all)", "verify"),
        Option("--case", "ID", "run one case of the suite, and show it whole", "verify"),
        Option("--random", "N", "add N generated cases to the suite", "verify"),
        Option("--timeout", "SECONDS", "time allowed for each run (10)", "verify"),
        Option("--export", "FILE", "write the suite's cases to a file instead", "verify"),
        Option("--answers", "FILE", "judge the answers in a file instead", "verify"),
        Option("--seed", "SEED", "a whole number for the random choices (0)", "evaluate verify"),
        Option("--json", "", "print the report as JSON", "explain evaluate check verify"),
    ],
    "model": [
        Option("--model", "manb|nb|lr|hybrid", "the classifier (manb)",
               "predict explain trace check verify"),
        Option("--model", "NAMES", "some of manb, nb, lr and hybrid (manb)", "evaluate"),
        Option("--model", "manb", "only MANB ranks", "rank"),
        Option("--arc-prior", "[COL=]P", "the chance, before any data, that a predictor "
               "matters: a decimal or a fraction (1/2); repeatable"),
        Option("--arc-priors", "FILE", "two columns, predictor and prior; the others take "
               "--arc-prior"),
        Option("--smoothing", "A", "the weight added to every count (1, as in the papers)"),
        Option("--levels", "[COL=]VALUES", "declare the values, as in 0,1,2; repeatable"),
        Option("--missing", "skip|level", "drop a gap's factor, or make it a level (skip)"),
        Option("--select", "all|boundary", "use every feature, or the class's Markov "
               "boundary (boundary for hybrid, else all)"),
        Option("--methods", "NAMES", "the searches for the boundary: some of gs, iamb, "
               "fast-iamb, inter-iamb (all)"),
        Option("--tests", "NAMES", "their tests of independence: some of mi, mi-adf, mi-sh, "
               "x2, x2-adf, cor, zf, mi-g, mi-g-sh (the paper's)"),
        Option("--alpha", "A", "the significance level of those tests (0.05)"),
        Option("--threshold", "T", "Algorithm 1's bound on norMI (0.05)", _NOT_RANK),
        Option("--lr-part", "COLS", "give the hybrid's LR part yourself", _NOT_RANK),
        Option("--ridge", "L", "penalise the logistic fit by L/2 times its squared slopes (0)",
               _NOT_RANK),
        Option("--lr-missing", "impute|drop", "fill the gaps of the logistic fit's training "
               "rows with means, or drop such rows (impute)", _NOT_RANK),
    ],
    "columns": [
        Option("--target", "COL", "the class column (PHENOTYPE in a .raw, else the one named "
               "class, else the last)"),
        Option("--id", "COL", "names each row in the output; not a predictor"),
        Option("--ignore", "COLS", "columns that are not predictors"),
        Option("--numeric", "COLS", "read as numbers; all means all the rest"),
        Option("--categorical", "COLS", "read as categories; all means all the rest; SEX "
               "makes that column of a .raw a predictor"),
        Option("--na", "TOKENS", "more tokens for a missing value"),
        Option("--ignore-case", "", "values that differ only in case are one"),
        Option("--allow-absent", "", "a predictor that the test file lacks is a gap in every "
               "row", "predict explain trace check verify"),
    ],
    "files (detected unless given)": [
        Option("--delimiter", "D", "what separates cells: a punctuation mark, tab or blanks"),
        Option("--encoding", "NAME", "of the text, such as utf-8, cp1251 or shift-jis"),
        Option("--header", "", "whether line 1 holds the names"),
        Option("--skip", "N", "lines to pass over at the top"),
    ],
}
# fmt: on
