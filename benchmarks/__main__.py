"""Run every benchmark, each in a process of its own, and print its tables as Markdown."""

import argparse
import os
import platform
import subprocess
import sys
from importlib.metadata import version

TOPICS = ("check", "derive", "formats", "fuzz", "interfaces", "prove", "solve", "soundness")
LIBRARIES = ("maxent-sym", "sympy", "numpy", "scipy", "scikit-learn")


def options_of(topic, given):
    """What to pass on to that benchmark."""
    options = {
        "check": [f"--documents={folder}" for folder in given.documents]
        + [f"--article={given.article}"] * bool(given.article),
        "solve": [f"--corpora={given.corpora}"] if given.corpora else [],
        "soundness": ["--full"] if given.full else [],
    }
    return options.get(topic, [])


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"of {', '.join(TOPICS)}")
    parser.add_argument("--corpora", metavar="DIR", help="for solve: the two public corpora")
    parser.add_argument("--documents", metavar="DIR", action="append", default=[], help="for check")
    parser.add_argument("--article", metavar="FILE", help="for check: the document to time")
    parser.add_argument("--full", action="store_true", help="for soundness: every case")
    given = parser.parse_args()
    if unknown := set(given.topics) - set(TOPICS):
        parser.error(f"there is no benchmark {min(unknown)}")
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores;")
    print(f"{libraries}.")
    failed = []
    for topic in given.topics or TOPICS:
        print(f"\n## {topic}\n", flush=True)
        if subprocess.call(
            [sys.executable, "-m", f"benchmarks.{topic}", *options_of(topic, given)]
        ):
            failed.append(topic)
    if failed:
        raise SystemExit(f"did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
