"""Bundled problems and notes, as data."""

from pathlib import Path


def problems() -> dict[str, Path]:
    return _named("problems", "*.toml")


def notes() -> dict[str, Path]:
    return _named("notes", "*.md")


def _named(folder: str, pattern: str) -> dict[str, Path]:
    paths = (Path(__file__).parent / folder).glob(pattern)
    return dict(sorted((path.stem, path) for path in paths))
