"""Writes a simulated study into the current folder, as PLINK's --recode A would."""

from pathlib import Path
from random import Random

SNPS = range(1, 1201)
PLANTED = {101, 302, 503, 704, 905, 1106}  # in cases, allele A is more frequent by 0.17
CANDIDATES = [101, 302, 400, 800]  # what earlier work suggests, half of it wrongly


def cohort(name, people, snps, seed):
    """Every second person is a case. One call in a hundred fails."""
    chance, frequency = Random(seed).random, Random(0).random
    controls = {i: 0.1 + 0.3 * frequency() for i in SNPS}
    cases = {i: f + 0.17 * (i in PLANTED) for i, f in controls.items()}
    rows = [["FID IID PAT MAT SEX PHENOTYPE", *(f"rs{i}_A" for i in snps)]]
    for k in range(1, people + 1):
        f, phenotype = (cases, 2) if k % 2 else (controls, 1)
        calls = [(chance() < f[i]) + (chance() < f[i]) for i in snps]
        person = [f"{name}{k}", f"{name}{k}", 0, 0, 1 + (chance() < 0.5), phenotype]
        rows.append(person + ["NA" if chance() < 0.01 else call for call in calls])
    text = "".join(" ".join(map(str, row)) + "\n" for row in rows)
    Path(f"{name}.raw").write_text(text, newline="\n")


if __name__ == "__main__":
    cohort("first", 400, SNPS, seed=1)
    cohort("second", 200, [i for i in SNPS if i % 5], seed=2)  # another chip
    priors = "".join(f"rs{i},0.5\n" for i in CANDIDATES)
    Path("priors.csv").write_text("snp,prior\n" + priors, newline="\n")
