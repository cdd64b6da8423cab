"""The checker's speed, and how often it is right: `python -m benchmarks.check`.

A time is the CPU time of a whole process, the least of interleaved rounds.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.processes import as_installed, run
from maxent_sym.examples import notes
from tests.checking.labels import LABELS, misses, steps_of, text_of
from tests.checking.rewriting import corrupted, joined, planted

ROUNDS = 5


def row(what, value, unit, limit):
    verdict = "met" if value <= limit else "missed"
    print(f"| {what} | {value:.1f}{unit} | ≤ {limit}{unit} | {verdict} |")


def speed(article):
    with TemporaryDirectory() as folder, as_installed():
        longer = Path(folder, article.name)
        longer.write_text("\n\n".join([article.read_text("utf-8")] * 10), "utf-8")
        checks = [("-m", "maxent_sym", "check", str(path)) for path in (article, longer)]
        commands = [("-c", "import sympy"), *checks]
        rounds = [[run(*each, statuses=(0, 1)) for each in commands] for _ in range(ROUNDS)]
    sympy, once, tenfold = map(min, zip(*rounds, strict=True))
    print(f"| {article.name}, {once.seconds:.2f} s | measured | target | |\n|:--|--:|--:|:--|")
    row("time against importing SymPy", once.seconds / sympy.seconds, "x", 3)
    row("peak memory", once.megabytes, " MB", 200)
    row("ten times its length against itself", tenfold.seconds / once.seconds, "x", 10)


def labelled():
    total, slips = Counter(), Counter()
    for name, labels in LABELS.items():
        total.update([*labels.values(), *misses(labels, steps_of(name, text_of(name))).values()])
        random = Random(name)
        lines = [line for line, label in labels.items() if label == "true"]
        for line in random.sample(lines, min(2, len(lines))):
            if text := planted(text_of(name), line, random):
                steps = [step for step in steps_of(name, text) if step.line == line]
                found = any(step.verdict.is_fault for step in steps)
                slips["found" if found else steps[-1].verdict.value] += 1
    print(f"\n{len(LABELS)} labelled documents: {dict(total)}")
    print(f"Faults planted in their true steps: {dict(slips)}")


def joining():
    """The cost of sixteen notes as one document, each time in a fresh process."""
    texts = [text_of(name) for name in sorted(LABELS) if name.endswith(".md")][::8][:16]
    with TemporaryDirectory() as folder, as_installed():
        paths = [Path(folder, f"{number}.md") for number in range(len(texts) + 1)]
        for path, text in zip(paths, [joined(texts), *texts], strict=True):
            path.write_text(text, "utf-8")
        script = "import sys, maxent_sym as ms; [ms.check_file(path) for path in sys.argv[1:]]"
        whole, apart = (run("-c", script, *map(str, part)) for part in (paths[:1], paths[1:]))
    row("sixteen notes joined against apart", whole.seconds / apart.seconds, "x", 1.5)


def corrupting(folder, count):
    """Add 1 to proved equations of real documents, and see what each then gets."""
    verdicts = Counter()
    for path in sorted([*folder.glob("*.md"), *folder.glob("*.tex")]):
        steps = corrupted(path.name, path.read_text("utf-8-sig"), Random(path.name), count)
        verdicts.update(step.verdict.value for step in steps)
    print(f"\nProved equations of {folder.name}, with 1 added: {dict(verdicts)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--article", type=Path, default=notes()["three-faults"], help="to time")
    parser.add_argument("--documents", type=Path, action="append", default=[], metavar="DIR")
    options = parser.parse_args()
    speed(options.article)
    joining()
    labelled()
    for folder in options.documents:
        corrupting(folder, count=2)


if __name__ == "__main__":
    main()
