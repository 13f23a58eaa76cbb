"""Seeded tables for the speed benchmark. Needs NumPy, from the peers extra."""

import numpy as np

PLANTED = 10  # SNPs whose allele frequency differs between cases and controls


def planted(n):
    return [n * (k + 1) // (PLANTED + 1) for k in range(PLANTED)]


def genotypes(path, people, n, style, seed):
    """`style` is digits (0/1/2), plink (a .raw with 1% NA) or letters (AA/AG/GG)."""
    frequency = np.random.default_rng(0).uniform(0.05, 0.5, n)
    raised = frequency.copy()
    raised[planted(n)] += 0.15
    rng = np.random.default_rng(seed)
    names = [f"rs{i}" for i in range(n)]
    with open(path, "wb") as file:
        header = ",".join([*names, "class"])
        if style == "plink":
            header = "FID IID PAT MAT SEX PHENOTYPE " + " ".join(
                f"{x}_A" for x in names
            )
        file.write(header.encode() + b"\n")
        for person in range(people):
            case = int(rng.random() < 0.6)
            f = raised if case else frequency
            copies = (rng.random(n) < f).astype(np.uint8) + (rng.random(n) < f)
            if style == "plink":
                copies[rng.random(n) < 0.01] = 3
                cells = np.array([b" 0", b" 1", b" 2", b" ?"])[copies].tobytes()
                start = f"f{person} p{person} 0 0 1 {case + 1}".encode()
                file.write(start + cells.replace(b"?", b"NA") + b"\n")
            else:
                words = (
                    [b"0,", b"1,", b"2,"]
                    if style == "digits"
                    else [b"AA,", b"AG,", b"GG,"]
                )
                file.write(np.array(words)[copies].tobytes() + b"%d\n" % case)


def words(path, rows, seed):
    """Twenty columns of up to eight words, each a little dependent on the class."""
    rng = np.random.default_rng(seed)
    colours = np.array(
        ["red", "green", "blue", "amber", "violet", "grey", "teal", "pink"]
    )
    y = rng.integers(0, 2, rows)
    columns = [
        colours[np.where(rng.random(rows) < 0.1, y, rng.integers(0, 3 + j % 6, rows))]
        for j in range(20)
    ]
    columns.append(np.array(["no", "yes"])[y])
    with open(path, "w") as file:
        file.write(",".join([*(f"w{j}" for j in range(20)), "class"]) + "\n")
        for start in range(0, rows, 50_000):
            block = (column[start : start + 50_000].tolist() for column in columns)
            file.writelines(",".join(row) + "\n" for row in zip(*block))
