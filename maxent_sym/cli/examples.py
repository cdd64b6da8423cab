"""`maxent-sym examples`"""

import tomllib
from pathlib import Path

import click

from maxent_sym import examples as bundled
from maxent_sym.cli.output import emit, lang_option
from maxent_sym.errors import InputError
from maxent_sym.words import Language, Words, say

_PROBLEMS = Words("Problems, for derive and solve:", "问题（用于 derive 和 solve）：")
_NOTES = Words("Notes, for check:", "笔记（用于 check）：")
_SEE = Words(
    "To see one's file: maxent-sym examples NAME", "查看示例文件：maxent-sym examples 名称"
)
_UNKNOWN = Words("there is no example named {name!r}; {hint}", "没有名为 {name!r} 的示例；{hint}")


@click.command(short_help="List the bundled problems and notes.")
@click.argument("name", required=False)
@lang_option
def examples(name: str | None, lang: Language) -> None:
    """List the bundled problems and notes, or print the file of the one called NAME."""
    problems, notes = bundled.problems(), bundled.notes()
    paths = problems | notes
    if name is None:
        width, lines = max(map(len, paths)), []
        for heading, group in ((_PROBLEMS, problems), (_NOTES, notes)):
            rows = (f"  {key:{width}}  {_title(path)}" for key, path in group.items())
            lines += [say(heading, lang), *rows, ""]
        emit("\n".join([*lines, say(_SEE, lang)]), None)
    elif name in paths:
        emit(paths[name].read_text(encoding="utf-8"), None, document=True)
    else:
        from maxent_sym.problem.hints import hint

        raise InputError(_UNKNOWN.fill(name=name, hint=hint(name, paths)))


def _title(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".toml":
        return str(tomllib.loads(text)["title"])
    return text.splitlines()[0].removeprefix("# ")
