"""What every command shares: its common options, where results go, and how a run ends."""

import io
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from maxent_sym.cli import spelling
from maxent_sym.errors import InputError
from maxent_sym.words import Language, Words, say

Command = TypeVar("Command", bound=Callable[..., Any])

_BY_SUFFIX = {".tex": "latex", ".md": "markdown", ".html": "html", ".htm": "html", ".json": "json"}
# Text under one of these names would only look like a broken file.
_NEVER_WRITTEN = (".pdf", ".doc", ".docx", ".xls", ".xlsx", ".csv", ".png", ".svg", ".ipynb")
_LONGEST_INDENTED = 200_000
_LANGUAGE = "maxent_sym.lang"
_ERROR = Words("error: {message}", "错误：{message}")
_OVERWRITES_INPUT = Words(
    "{path} is an input of this command; write to another file",
    "{path} 是本命令的输入文件，请改用别的输出文件",
)
_NO_SUCH_FORM = Words(
    "{path}: this command writes no {suffix} file; it writes {suffixes}",
    "{path}：本命令不能生成 {suffix} 文件；可以生成 {suffixes}",
)
_OUT_OF_MEMORY = Words(
    "this input needs more memory than there is; make it smaller or split it",
    "内存不足；请缩小或拆分输入",
)
_UNWRITABLE = Words("{path}: cannot be written ({reason})", "{path}：无法写入（{reason}）")


def _remember_language(context: click.Context, _: click.Parameter, lang: Language) -> Language:
    context.meta[_LANGUAGE] = lang
    return lang


lang_option = click.option(
    "--lang",
    type=click.Choice(["en", "zh"]),
    default="en",
    show_default=True,
    callback=_remember_language,
    help="Language of results and messages.",
)
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file instead of standard output.",
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Encoding of the input, if it is detected wrongly."
)


class Program(click.Group):
    """A group whose commands end without a traceback, with the shell's usual statuses."""

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors=spelling.error_handler())
        try:
            return super().invoke(ctx)
        except InputError as error:
            tell(_ERROR.fill(message=error.args[0]))
            ctx.exit(2)
        except MemoryError:
            tell(_ERROR.fill(message=_OUT_OF_MEMORY))
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(130)
        except BrokenPipeError:
            # Python flushes standard output again as it exits; give that flush somewhere to go.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(141)


def tell(message: str) -> None:
    """Write a line to standard error, in the language that the command was asked to use."""
    click.echo(say(message, click.get_current_context().meta.get(_LANGUAGE, "en")), err=True)


def format_option(*forms: str) -> Callable[[Command], Command]:
    return click.option(
        "--format",
        "form",
        type=click.Choice(forms),
        help="Form of the result.  [default: text, or as -o's suffix says]",
    )


def chosen_form(form: str | None, output: Path | None, *forms: str) -> str:
    """The form that was asked for, or else the one among `forms` that the file's suffix implies."""
    if form or output is None:
        return form or "text"
    suffix = output.suffix.lower()
    implied = _BY_SUFFIX.get(suffix, "text")
    if implied not in forms or suffix in _NEVER_WRITTEN:
        known = ", ".join([".txt", *(key for key, value in _BY_SUFFIX.items() if value in forms)])
        raise InputError(_NO_SUCH_FORM.fill(path=output, suffix=suffix, suffixes=known))
    return implied


def screen(output: Path | None) -> dict[str, Any]:
    """The `width` and `color` for text that goes to `output` or to standard output."""
    if output is not None or not sys.stdout.isatty():
        return {"width": 100, "color": False}
    return {"width": shutil.get_terminal_size().columns, "color": not os.environ.get("NO_COLOR")}


def as_json(data: Mapping[str, Any]) -> str:
    """Indented, unless it is too long to be read: Python indents at several times the cost."""
    dumps = partial(json.dumps, data, ensure_ascii=False, allow_nan=False)
    return text if len(text := dumps()) > _LONGEST_INDENTED else dumps(indent=1)


def emit(
    text: str, output: Path | None, *, inputs: Iterable[Path] = (), document: bool = False
) -> None:
    """Write a result to `output`, or else to standard output.

    A `document` (JSON, LaTeX, Markdown, HTML) is UTF-8 whatever the terminal's encoding is.
    """
    text = text if text.endswith("\n") else text + "\n"
    if output is not None:
        with replacing(output, inputs=inputs) as draft:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace")
    elif document:
        click.echo(text.encode(errors="backslashreplace"), nl=False)
    else:
        click.echo(text, nl=False)


@contextmanager
def replacing(path: Path, *, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A draft with the same suffix, which takes the place of `path` only once it is whole."""
    try:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(_OVERWRITES_INPUT.fill(path=path))
        if path.exists() and not path.is_file():  # a device or pipe must not be replaced
            yield path
            return
        final = path.resolve()
        draft = final.with_name(f".{final.stem}.{os.getpid()}{path.suffix}")
        try:
            yield draft
            if final.exists():
                shutil.copymode(final, draft)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(_UNWRITABLE.fill(path=path, reason=error.strerror or error)) from None
