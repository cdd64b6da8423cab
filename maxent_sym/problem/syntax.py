"""The expressions of a problem file: Python's syntax, cut down to arithmetic and never run."""

import ast
import keyword
import re
import unicodedata
import warnings
from collections.abc import Iterator
from typing import Any

from maxent_sym.errors import InputError
from maxent_sym.problem.hints import hint
from maxent_sym.problem.numbers import read_number
from maxent_sym.words import Words

MAX_LENGTH = 20_000
MAX_DEPTH = 200
FUNCTIONS = ("abs", "min", "max", "log", "exp", "sqrt")

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
_TOO_BIG = Words(
    "the expression is past the limit of {length:,} characters or {depth} nested operations",
    "表达式超出了上限：最多 {length:,} 个字符、{depth} 层运算",
).fill(length=MAX_LENGTH, depth=MAX_DEPTH)
_UNREADABLE = Words("cannot read {text!r}: {advice}", "无法读懂 {text!r}：{advice}")
_ALLOWED = Words(
    "an expression is plain arithmetic: numbers, 'text', + - * / // % **, comparisons, in, "
    "and, or, not, a if c else b, abs, min, max, log, exp and sqrt",
    "表达式只能是普通的算式：数、'文本'、+ - * / // % **、比较、in、"
    "and、or、not、a if c else b，以及 abs、min、max、log、exp、sqrt",
)
_ADVICE = {
    r"\^": Words("write a power with **", "乘方请写成 **"),
    r"(?<![=!<>])=(?!=)": Words("compare with ==", "比较请用 =="),
    r"[&|]": Words("join conditions with and, or", "连接条件请用 and、or"),
    r"[‘’“”（），]": Words("use ASCII quotes, brackets and commas", "引号、括号和逗号请用半角字符"),
    r"\b(class|lambda|from|return|pass|yield)\b": Words(
        "a column named like a Python keyword takes a final _, as in class_",
        "与 Python 关键字同名的列要在末尾加 _，例如 class_",
    ),
}
_NO_FUNCTION = Words("there is no function {name!r}; {hint}", "没有 {name!r} 这个函数；{hint}")
_ARGUMENTS = Words(
    "min and max take two or more arguments, and the other functions take one",
    "min 和 max 至少要两个参数，其余函数只要一个",
)
_OUT_OF_RANGE = Words("the number is out of range", "这个数超出了范围")


def parse(text: str) -> ast.expr:
    """The tree of an allowed expression, with each decimal in it replaced by its fraction."""
    if len(text) > MAX_LENGTH:
        raise InputError(_TOO_BIG)
    source = re.sub(r"[\r\n\xa0]", " ", text).strip()
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's own remarks on "1if" or "\d"
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError):
        raise _refusal(source) from None
    except (RecursionError, MemoryError):
        raise InputError(_TOO_BIG) from None
    _admit(tree, source.encode(), depth=0)
    return tree


def identifier(column: str) -> str:
    """How an expression names a column: `blood type` is blood_type, and `class` is class_."""
    name = unicodedata.normalize("NFKC", column)
    name = name if name.isidentifier() else re.sub(r"\W+|^(?=\d)", "_", name).rstrip("_")
    return name + "_" * keyword.iskeyword(name)


def operands(node: ast.expr) -> list[ast.expr]:
    """The subexpressions that have a value, in order."""
    match node:
        case ast.Call(args=[ast.Tuple(elts=items) | ast.List(elts=items)]) | ast.Call(args=items):
            return items
        case ast.Compare(left=left, comparators=[*middle, last], ops=[*_, ast.In() | ast.NotIn()]):
            listed = isinstance(last, ast.Tuple | ast.List | ast.Set)
            return [left, *middle, *(operands(last) if listed else [last])]
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def variables(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    for operand in operands(node):
        yield from variables(operand)


def labels_tested(node: ast.AST) -> list[Any] | None:
    """The constants in `name == 'a'`, `'a' != name` or `name in ('a', 'b')`; else None."""
    match node:
        case (
            ast.Compare(ops=[ast.Eq() | ast.NotEq()])
            | ast.Compare(
                ops=[ast.In() | ast.NotIn()],
                left=ast.Name(),
                comparators=[ast.Tuple() | ast.List() | ast.Set()],
            )
        ):
            sides = operands(node)
            labels = [side.value for side in sides if isinstance(side, ast.Constant)]
            has_name = any(isinstance(side, ast.Name) for side in sides)
            return labels if has_name and len(labels) == len(sides) - 1 else None
    return None


def mentions(tree: ast.expr) -> Iterator[tuple[str, Any]]:
    """Each (variable, constant) that the expression tests for equality."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and (labels := labels_tested(node)):
            yield from ((name, label) for name in variables(node) for label in labels)


def _admit(node: ast.expr, source: bytes, *, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(_TOO_BIG)
    written = source[node.col_offset : node.end_col_offset].decode()
    match node:
        case ast.Constant(value=float()):
            if (number := read_number(written.replace("_", ""))) is None:
                raise _refusal(written, _OUT_OF_RANGE)
            node.value = number  # type: ignore[assignment]
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            if name not in FUNCTIONS:
                raise _refusal(written, _NO_FUNCTION.fill(name=name, hint=hint(name, FUNCTIONS)))
            if not operands(node) or (name in ("min", "max")) != (len(operands(node)) > 1):
                raise _refusal(written, _ARGUMENTS)
        case ast.BinOp(op=op) if isinstance(op, _ARITHMETIC):
            pass
        case ast.Compare(ops=ops) if not any(isinstance(op, ast.Is | ast.IsNot) for op in ops):
            pass
        case ast.UnaryOp(op=ast.UAdd() | ast.USub() | ast.Not()):
            pass
        case ast.Constant(value=int() | str()) | ast.Name() | ast.BoolOp() | ast.IfExp():
            pass
        case _:
            raise _refusal(written)
    for operand in operands(node):
        _admit(operand, source, depth=depth + 1)


def _refusal(text: str, advice: Words | None = None) -> InputError:
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "", text)
    likely = (words for pattern, words in _ADVICE.items() if re.search(pattern, unquoted))
    return InputError(_UNREADABLE.fill(text=text, advice=advice or next(likely, _ALLOWED)))
