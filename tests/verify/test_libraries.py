"""What R writes. The adapters of docs/libraries.md are run by that page's own commands."""

import subprocess

import pytest
from verify.ports import sample

pytestmark = pytest.mark.libraries

# R's own order of text, which puts aa before AA; and tables as data frames.
TRACE = """
train <- read.csv(commandArgs(TRUE)[1])
own <- function(x) factor(x, sort(unique(x), decreasing = TRUE))
counts <- lapply(train[-ncol(train)], function(x) as.data.frame.matrix(table(own(train$class), own(x))))
estimates <- lapply(counts, function(N) (N + %s) / (rowSums(N) + ncol(N)))
prior <- as.data.frame(t(c(table(own(train$class)) + 1) / (nrow(train) + 3)))
cat(jsonlite::toJSON(list(counts = counts, conditional_estimate = estimates, class_prior = prior)))
"""  # noqa: E501


@pytest.mark.parametrize(("added", "agree"), [(1, True), (1.1, False)])
def test_a_trace_that_jsonlite_wrote_from_data_frames(
    files, write, check, added, agree
):
    train = sample(60, levels=[["AA", "Aa", "aa"], "012", "pq"])
    paths = files(train, train[:2])
    command = "Rscript", write(TRACE % added, "trace.R"), paths[0]
    report = check(paths, subprocess.check_output(command, text=True))
    assert (report["agree"], report["compared"]) == (agree, 2 * 3 * (3 + 3 + 2) + 3)


# Classes and levels in another order, and so another reference for each.
GLM = """
train <- read.csv(commandArgs(TRUE)[1])
train[] <- lapply(train, function(x) factor(x, sort(unique(x), decreasing = TRUE)))
fit <- glm(class ~ ., binomial, train)
cat(jsonlite::toJSON(digits = NA, list(
  classes = levels(train$class), levels = lapply(train[-4], levels),
  coefficients = list(unname(coef(fit))), deviance = deviance(fit))))
"""


def test_glms_coefficients_against_its_own_references(files, write, check):
    paths = files(sample(90, "ab"), sample(2, "ab"))
    text = subprocess.check_output(
        ["Rscript", write(GLM, "glm.R"), paths[0]], text=True
    )
    report = check(paths, text, "--model", "lr")
    assert (report["agree"], "coefficients" in report["largest_errors"]) == (True, True)
