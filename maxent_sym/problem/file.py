"""The TOML problem file."""

import re
import tomllib
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from maxent_sym.decoding import read_text
from maxent_sym.errors import InputError
from maxent_sym.problem.delimited import plain_text
from maxent_sym.problem.features import Feature, StatedFeatures, feature_named
from maxent_sym.problem.formulas import formula
from maxent_sym.problem.hints import hint, located
from maxent_sym.problem.numbers import as_label, read_number
from maxent_sym.problem.observations import Observations, unobserved
from maxent_sym.problem.tables import observe_table
from maxent_sym.words import Words

MAX_CHARACTERS = 20_000_000

_TEXT = Words("text in quotes", "带引号的文本")
_NUMBER = Words("a number", "一个数")
_EXPRESSION = Words("an expression in quotes", "带引号的表达式")
_NUMERIC = (str, int, float, Fraction)

# Each key with the types that it may have and how to say so.
_Keys = Mapping[str, tuple[tuple[type, ...], Words]]
_KEYS: _Keys = {
    "title": ((str,), _TEXT),
    "data": ((str,), _TEXT),
    "count": ((str,), _TEXT),
    "match_case": ((bool,), Words("true or false", "true 或 false")),
    "prior": ((*_NUMERIC, list), _EXPRESSION),
    "sigma": (_NUMERIC, _NUMBER),
    "outcomes": ((dict,), Words("a table, [outcomes]", "一个表，即 [outcomes]")),
    "features": (
        (list,),
        Words("written [[features]], with two brackets", "用双层方括号写的 [[features]]"),
    ),
}
_FEATURE_KEYS: _Keys = {
    "name": ((str,), _TEXT),
    "value": ((*_NUMERIC, list), _EXPRESSION),
    "equals": (_NUMERIC, _NUMBER),
    "at_least": (_NUMERIC, _NUMBER),
    "at_most": (_NUMERIC, _NUMBER),
}

_NOT_TOML = Words("not valid TOML: {reason}{line}", "不是合法的 TOML：{reason}{line}")
_IS_TABLE = Words(
    "this is a table; name its outcome column with --target",
    "这是数据表；请用 --target 指明结果所在的列",
)
_TOO_LONG = Words(
    "the file is past the limit of {limit:,} characters", "文件超过了 {limit:,} 个字符的上限"
)
_UNKNOWN_KEY = Words("unknown key {key!r}; {hint}", "没有 {key!r} 这个键；{hint}")
_MISPLACED = Words(
    "{key!r} belongs at the top of the file, above [outcomes]",
    "{key!r} 应写在文件开头、[outcomes] 之前",
)
_WRONG_TYPE = Words("{key} is {value!r}; it must be {kind}", "{key} 是 {value!r}；它应是{kind}")
_A_LIST = Words(
    'a list, such as [1, 2, 3] or ["yes", "no"]', '列表，例如 [1, 2, 3] 或 ["是", "否"]'
)
_REQUIRED = Words("{key} is missing", "缺少 {key}")
_NO_DATA = Words(
    "count = {count!r} names a column, but no data file is given",
    "count = {count!r} 指的是一列，但没有给出 data 文件",
)


def read_problem(
    path: Path, *, count: str | None, encoding: str | None, match_case: bool
) -> tuple[Observations, StatedFeatures, dict[str, Any]]:
    """The file's data, its features and its other settings."""
    text = read_text(path, encoding=encoding)
    with located(path):
        if path.suffix.lower() in (".csv", ".tsv"):
            raise InputError(_IS_TABLE)
        document = _checked(_parsed(text), _KEYS, required="outcomes")
        with located("[outcomes]"):
            outcomes = {name: _labels(name, v) for name, v in document["outcomes"].items()}
            data = unobserved(outcomes)
        listed = enumerate(document.get("features", ()), 1)
        features = StatedFeatures.of([_feature(entry, number) for number, entry in listed])
        settings: dict[str, Any] = {
            key: document[key] for key in ("title", "prior", "sigma") if key in document
        }
        formulas = features.functions
        if "prior" in settings:
            with located("prior"):
                formulas += (formula(settings["prior"]),)
        count = count or document.get("count")
        if count and "data" not in document:
            raise InputError(_NO_DATA.fill(count=count))
    if "data" in document:
        match_case = match_case or document.get("match_case", False)
        table = path.parent / document["data"]
        data = observe_table(
            table, outcomes, formulas, count=count, encoding=encoding, match_case=match_case
        )
    return data._replace(files=(path, *data.files)), features, settings


def _parsed(text: str) -> dict[str, Any]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(_TOO_LONG.fill(limit=MAX_CHARACTERS))
    text = re.sub(r"\r\n?", "\n", plain_text(text))
    try:
        return tomllib.loads(text, parse_float=_decimal)
    except (ValueError, RecursionError) as error:
        at = re.search(r"at line (\d+)", str(error))
        line = "\n    " + text.split("\n")[int(at[1]) - 1][:200] if at else ""
        raise InputError(_NOT_TOML.fill(reason=error, line=line)) from None


def _decimal(text: str) -> Any:
    number = read_number(text.replace("_", ""))
    return float(text) if number is None else as_label(number)


def _checked(table: Any, keys: _Keys, *, required: str) -> dict[str, Any]:
    for key, value in table.items():
        if key not in keys:
            unknown = _UNKNOWN_KEY.fill(key=key, hint=hint(key, keys))
            raise InputError(_MISPLACED.fill(key=key) if key in _KEYS else unknown)
        types, kind = keys[key]
        if type(value) not in types:
            raise InputError(_WRONG_TYPE.fill(key=key, value=value, kind=kind))
    if required not in table:
        raise InputError(_REQUIRED.fill(key=required))
    return dict(table)


def _labels(name: str, labels: Any) -> list[Any]:
    if isinstance(labels, list):
        return labels
    wrong = _WRONG_TYPE.fill(key=name, value=labels, kind=_A_LIST)
    raise InputError(_MISPLACED.fill(key=name) if name in _KEYS else wrong)


def _feature(entry: Any, number: int) -> Feature:
    if not isinstance(entry, dict):
        raise InputError(_WRONG_TYPE.fill(key="features", value=entry, kind=_KEYS["features"][1]))
    with located(feature_named(entry.get("name", f"f{number}"))):
        return Feature(**_checked(entry, _FEATURE_KEYS, required="value"))
