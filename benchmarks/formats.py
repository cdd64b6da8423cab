"""Each format of each bundled example against its JSON: `python -m benchmarks.formats`.

A time is the CPU time of a whole `maxent-sym derive` process, the least of interleaved rounds.
"""

import argparse

from benchmarks.processes import as_installed, run
from maxent_sym.examples import problems

FORMATS = ("text", "latex", "markdown", "html")
TARGET = 1.3


def seconds(name, form):
    return run("-m", "maxent_sym", "derive", name, "--format", form).seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", nargs="*", default=list(problems()))
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    print(f"| example | JSON (s) | {' | '.join(FORMATS)} | target | |")
    print("|:--" + "|--:" * (len(FORMATS) + 2) + "|:--|")
    for name in options.examples:
        rounds = [[seconds(name, f) for f in ("json", *FORMATS)] for _ in range(options.rounds)]
        json, *others = map(min, zip(*rounds, strict=True))
        ratios = " | ".join(f"{time / json:.2f}x" for time in others)
        verdict = "met" if max(others) <= TARGET * json else "missed"
        print(f"| {name} | {json:.2f} | {ratios} | ≤ {TARGET}x | {verdict} |", flush=True)


if __name__ == "__main__":
    with as_installed():
        main()
