"""Every feature through every interface, at a usual size and at ten times it.

Each row is two fresh processes. On the command line the time is the whole process's CPU time, and
in Python that of the call, after the imports.
"""

import argparse
import json
import random
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processes import as_installed, run

GROWTH = 15
HELP = 0.3  # of the time to import SymPy

# One exercise of three claims; the last is false in every fourth. No two are alike.
EXERCISE = r"""
## Exercise {k}

Let $Z = \sum_i e^{{{k} a_i}}$ and $p_i = e^{{{k} a_i}} / Z$. Then
$$\frac{{\partial \log Z}}{{\partial a_j}} = \frac{{{k} e^{{{k} a_j}}}}{{Z}} = {k} p_j,$$
and so
$$-\sum_i p_i \log p_i = \log Z {sign} {k} \sum_i p_i a_i.$$
"""


def exercises(first, count):
    numbers = range(first + 2, first + 2 + count)
    return [EXERCISE.format(k=k, sign="-" if k % 4 else "+") for k in numbers]


def write_inputs(scale):
    """A note of 8 exercises, 6 such notes, a table of 2,000 rows and a die of 20 faces."""
    rng = random.Random(scale)
    cells = exercises(0, 8 * scale)
    Path("note.md").write_text("".join(cells))
    Path("note.tex").write_text("".join(cells).replace("## Exercise ", r"\section{Exercise} "))
    listed = [{"cell_type": "markdown", "metadata": {}, "source": cell} for cell in cells[::2]]
    Path("note.ipynb").write_text(json.dumps({"cells": listed, "nbformat": 4}))
    Path("class").mkdir()
    for student in range(6 * scale):
        Path(f"class/{student}.md").write_text("".join(exercises(8 * student, 8)))

    rows = ["hours,score,age,school,grade"]
    for _ in range(2000 * scale):
        hours, score, school = rng.uniform(0, 10), rng.gauss(60, 15), rng.randrange(6)
        ability = hours / 4 + score / 30 + school / 5 + rng.gauss(0, 1.5)
        grade = "CBA"[(ability > 3) + (ability > 4.5)]
        rows.append(f"{hours:.2f},{score:.1f},{rng.randint(18, 30)},s{school},{grade}")
    Path("table.csv").write_text("\n".join(rows))

    faces = 20 * scale
    features = {"face": 0.6 * faces, "face % 2": 0.4, "face % 3 == 0": 0.3}
    entries = (f'[[features]]\nvalue = "{f}"\nequals = {b}\n' for f, b in features.items())
    Path("die.toml").write_text(f"[outcomes]\nface = {[*range(1, faces + 1)]}\n{''.join(entries)}")


def commands():
    from maxent_sym import Method

    yield from (f"check note.md --format {form}" for form in ("text", "json", "html", "github"))
    yield from ("check note.tex", "check note.ipynb", "check class")
    for form in ("text", "latex", "markdown", "html", "json"):
        yield f"derive die.toml --format {form}"
    yield from (f"solve table.csv --target grade --method {method}" for method in Method)
    yield "solve table.csv --target grade --format json"
    yield "solve table.csv --target grade --plot fit.png"
    yield "solve die.toml --exact"


def calls():
    """What a notebook does. Each is an expression, with the names that `timed` gives it."""
    yield "ms.check(note)"
    yield "[shell.run_cell_magic('check', '', cell).html() for cell in cells]"
    yield "[ms.prove(rf'\\ln \\sum_i e^{{a_i + {k}}} = {k} + \\ln \\sum_i e^{{a_i}}') for k in ks]"
    yield "ms.derive(die).lambdify()"
    yield "ms.derive(die).latex()"
    yield "ms.solve(ms.Problem.from_table(frame, target='grade')).predict(frame)"
    yield "ms.MaxEntClassifier().fit(X, frame.grade).predict_proba(X)"


def timed(call):
    import pandas as pd
    from IPython.core.interactiveshell import InteractiveShell

    import maxent_sym as ms

    for name in set(dir(ms)) - {"plots"}:
        getattr(ms, name)
    shell, frame = InteractiveShell.instance(), pd.read_csv("table.csv")
    ms.load_ipython_extension(shell)
    note = Path("note.md").read_text()
    cells = [cell["source"] for cell in json.loads(Path("note.ipynb").read_text())["cells"]]
    names = {"ms": ms, "shell": shell, "note": note, "cells": cells, "ks": range(len(cells))}
    names |= {"frame": frame, "X": pd.get_dummies(frame.drop(columns="grade")).astype(float)}
    names |= {"die": ms.Problem.load("die.toml")}
    start = time.process_time()
    eval(call, names)
    print(time.process_time() - start)


def of_command(command):
    statuses = (0, 1) if command.startswith("check") else (0,)
    return run("-m", "maxent_sym", *command.split(), statuses=statuses)[:2]


def of_call(call):
    program = f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); "
    done = run("-c", f"{program}from benchmarks.interfaces import timed; timed({call!r})")
    return float(done.output), done.megabytes


def verdict(met):
    return "met" if met else "missed"


def start_up():
    pair = (("-m", "maxent_sym", "--help"), ("-c", "import sympy"))
    ours, sympy = map(min, zip(*([run(*c).seconds for c in pair] for _ in range(6)), strict=True))
    print("| what | ours | importing SymPy | ratio | target | |\n|:--|--:|--:|--:|--:|:--|")
    figures = f"{ours:.3f} s | {sympy:.3f} s | {ours / sympy:.2f}x"
    print(f"| `--help` | {figures} | ≤ {HELP}x | {verdict(ours <= HELP * sympy)} |\n")


def growth(folders, only):
    print(f"| what | usual | ten times | growth | at most {GROWTH}x |\n|:--|--:|--:|--:|:--|")
    jobs = [*((of_command, c) for c in commands()), *((of_call, c) for c in calls())]
    warm = set()
    for measure, what in (job for job in jobs if only in job[1]):
        figures = []
        for folder in folders:
            with chdir(folder):
                if (kind := (measure, what[:5], "--plot" in what)) not in warm:
                    warm.add(kind)
                    measure(what)  # compiles the bytecode
                figures.append(measure(what))
        sizes = " | ".join(f"{seconds:.2f} s, {peak:.0f} MB" for seconds, peak in figures)
        ratio = figures[1][0] / figures[0][0]
        print(f"| `{what}` | {sizes} | {ratio:.1f}x | {verdict(ratio <= GROWTH)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="the rows that hold this text")
    only = parser.parse_args().only
    with as_installed(), TemporaryDirectory() as usual, TemporaryDirectory() as large:
        for folder, scale in ((usual, 1), (large, 10)):
            with chdir(folder):
                write_inputs(scale)
        start_up()
        print(write_inputs.__doc__, end="\n\n")
        growth((usual, large), only)


if __name__ == "__main__":
    main()
