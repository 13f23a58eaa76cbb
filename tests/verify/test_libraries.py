"""What R and Weka write. The adapters of docs/libraries.md are run by its own commands."""

import subprocess
from random import Random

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


@pytest.fixture
def measured(files):
    """Three classes and two measurements. The test file keeps its class, for Weka."""
    chance = Random(0)
    rows = [
        [f"{chance.gauss(t, 0.7):.3f}", f"{chance.gauss(-t, 1):.3f}", "abc"[t]]
        for t in [0, 1, 2, 1] * 40
    ]
    return files(rows[:140], rows[140:])


E1071 = """
tables <- lapply(commandArgs(TRUE), read.csv, stringsAsFactors = TRUE)
model <- e1071::naiveBayes(class ~ ., tables[[1]], laplace = 1)
write.csv(predict(model, tables[[2]], type = "raw"), row.names = FALSE)
"""


def test_e1071_differs_on_measurements(measured, write, check):
    command = "Rscript", write(E1071, "e1071.R"), *measured
    text = subprocess.check_output(command, text=True)
    report = check(measured, text, "--model", "nb", "--class-prior", "frequency")
    assert report["agree"] is False


WEKA = """
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

public class Measured {
  public static void main(String[] given) throws Exception {
    Instances train = DataSource.read(given[0]), test = DataSource.read(given[1]);
    train.setClassIndex(2);
    test.setClassIndex(2);
    var model = new weka.classifiers.bayes.NaiveBayes();
    model.setUseSupervisedDiscretization(Boolean.parseBoolean(given[2]));
    model.buildClassifier(train);
    System.out.println("a,b,c");
    for (int i = 0; i < test.numInstances(); i++) {
      double[] p = model.distributionForInstance(test.instance(i));
      System.out.println(p[0] + "," + p[1] + "," + p[2]);
    }
  }
}
"""


@pytest.mark.parametrize("cuts", [False, True])
def test_weka_agrees_on_measurements_only_if_it_cuts_them(measured, write, check, cuts):
    java = "java", "-cp", "/usr/share/java/weka.jar", write(WEKA, "Measured.java")
    text = subprocess.check_output([*java, *measured, str(cuts)], text=True)
    assert check(measured, text, "--model", "nb")["agree"] is cuts
