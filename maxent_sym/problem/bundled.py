"""The bundled problems, by name."""

from pathlib import Path

from maxent_sym import examples
from maxent_sym.errors import InputError
from maxent_sym.problem.hints import hint
from maxent_sym.problem.problem import Problem
from maxent_sym.words import Words

_UNKNOWN = Words(
    "there is no file or example named {name!r}; {hint}", "没有名为 {name!r} 的文件或示例；{hint}"
)


def example(name: str) -> Problem:
    """One of the problems that `maxent-sym examples` lists."""
    return Problem.load(example_path(name), encoding="utf-8")


def example_path(name: str) -> Path:
    paths = examples.problems()
    if name not in paths:
        raise InputError(_UNKNOWN.fill(name=name, hint=hint(name, paths)))
    return paths[name]
