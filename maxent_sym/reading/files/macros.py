"""The author's own commands: reading their definitions and expanding their uses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from maxent_sym.errors import InputError
from maxent_sym.reading.document import Macro
from maxent_sym.reading.files import limits
from maxent_sym.reading.files.source import Located
from maxent_sym.words import Words

ENDLESS = Words(
    "the macro {name} does not stop within {uses:,} expansions and {size:,} characters",
    "宏 {name} 的展开超出了上限（{uses:,} 次、{size:,} 个字符）",
)
NO_ARGUMENT = Words("the macro {name} lacks an argument", "宏 {name} 缺少参数")
DELIMITED = Words(
    "the macro {name} has delimited parameters, which are not read",
    "宏 {name} 使用了带定界符的参数，无法展开",
)
_TOO_MANY = Words(
    "the macros pass the limit of {uses:,} expansions or {size:,} characters; "
    "look for one that uses itself",
    "宏的展开超出了上限（{uses:,} 次、{size:,} 个字符），请检查是否有宏调用了自身",
)

_COMMAND = re.compile(r"\\(?:(?:begin|end)\{[\w*]+\}|[A-Za-z]+|.)", re.DOTALL)
_TOKEN = re.compile(r"\\[A-Za-z]+(?:@[A-Za-z@]*)?|\\.|[^{}$]", re.DOTALL)
_SPACE = re.compile(r"\s*")
_OPTION = re.compile(r"\[((?:[^\[\]{}]|\[[^\[\]]*+\]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\]")
_STAR = re.compile(r"\*")
_EQUALS = re.compile("=")
_PARAMETER_TEXT = re.compile(r"[^{}\n]{0,80}(?=\{)")
_PARAMETER = re.compile(r"\\.|#([1-9#])")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+\Z")


class _Unreadable(Exception):
    """A use or definition that cannot be carried out; the argument, if any, says why."""


@dataclass
class _Frame:
    source: Located
    at: int = 0


class _Input:
    """TeX's input stack: the text, under the bodies of the macros being expanded."""

    def __init__(self, text: Located) -> None:
        self.frames = [_Frame(text)]

    def _next(self) -> tuple[_Frame, int]:
        """Where the next character that is not a space stands."""
        for frame in reversed(self.frames):
            space = _SPACE.match(frame.source.text, frame.at)
            if space and space.end() < len(frame.source):
                return frame, space.end()
        return frame, len(frame.source)

    def _move(self, frame: _Frame, to: int) -> None:
        while self.frames[-1] is not frame:
            self.frames.pop()
        frame.at = to

    def take(self, pattern: re.Pattern[str]) -> Located | None:
        frame, start = self._next()
        if not (match := pattern.match(frame.source.text, start)):
            return None
        self._move(frame, match.end())
        return frame.source[slice(*match.span(pattern.groups))]

    def argument(self) -> Located:
        frame, start = self._next()
        if frame.source.text.startswith("{", start) and (end := frame.source.closers.get(start)):
            self._move(frame, end)
            return frame.source[start + 1 : end - 1]
        if (token := self.take(_TOKEN)) is None:
            raise _Unreadable
        return token

    def push(self, body: Located) -> None:
        top = self.frames[-1]
        if len(self.frames) > 1 and _SPACE.fullmatch(top.source.text, top.at):
            self.frames.pop()  # or a macro that ends in itself would pile up spent frames
        self.frames.append(_Frame(body))


class Macros:
    """The macros in force while one document is read."""

    def __init__(self, defined: Mapping[str, Macro] | None = None) -> None:
        self.defined = {r"\xspace": Macro(""), **(defined or {})}
        self.faults: dict[int, str] = {}  # by the offset of each use that was left as it stood
        self._expansions = self._characters = 0

    def expand(self, text: Located) -> Located:
        """The text without its definitions, and with each use of a macro replaced."""
        parts, done = [], 0
        source = _Input(text)
        base = source.frames[0]
        while match := _COMMAND.search(text.text, base.at):
            base.at = match.end()
            if match[0] not in self.defined and match[0] not in _DEFINERS:
                continue
            try:
                expansion = self._use(text[match.start() : match.end()], source)
            except _Unreadable as error:
                why = error.args[0] if error.args else NO_ARGUMENT.fill(name=match[0])
                self.faults[text.offsets[match.start()]] = why
                del source.frames[1:]
                base.at = match.end()
            else:
                parts += [text[done : match.start()], expansion]
                done = base.at
        return _glued([*parts, text[done:]]) if parts else text

    def _use(self, command: Located, source: _Input) -> Located:
        """All that one command in the text expands to."""
        expansions, characters = self._expansions, self._characters
        parts = [self._step(command, source)]
        while len(source.frames) > 1:
            frame = source.frames[-1]
            match = _COMMAND.search(frame.source.text, frame.at)
            parts.append(frame.source[frame.at : match.start() if match else None])
            if not match:
                source.frames.pop()
                continue
            frame.at = match.end()
            parts.append(self._step(frame.source[match.start() : match.end()], source))
            if (
                self._expansions - expansions > limits.EXPANSIONS_PER_USE
                or self._characters - characters > limits.EXPANDED_CHARACTERS_PER_USE
            ):
                raise self._give_up(command.text)
        return _glued(parts)

    def _give_up(self, name: str) -> _Unreadable:
        uses, size = limits.EXPANSIONS_PER_USE, limits.EXPANDED_CHARACTERS_PER_USE
        fault = ENDLESS.fill(name=name, uses=uses, size=size)
        self.defined[name] = Macro("", fault=fault)  # so that its next use costs nothing
        return _Unreadable(fault)

    def _step(self, command: Located, source: _Input) -> Located:
        """Carry out one command; what is returned needs no more expanding."""
        if define := _DEFINERS.get(command.text):
            self.defined.update(define(source, self.defined))
            return command[:0]
        if not (macro := self.defined.get(command.text)):
            return command
        if macro.fault:
            raise _Unreadable(macro.fault)
        body = Located.standing_at(macro.body, command.offsets[0])
        if macro.final:
            self._charge(len(body))
            return body
        if command.text + "*" in self.defined:
            source.take(_STAR)
        parts = _substituted(body, _arguments(macro, source, command.offsets[0]))
        self._charge(max(sum(map(len, parts)), len(body)))
        source.push(_glued(parts))
        return command[:0]

    def _charge(self, characters: int) -> None:
        self._expansions += 1
        self._characters += characters
        if self._expansions > limits.EXPANSIONS or self._characters > limits.EXPANDED_CHARACTERS:
            raise InputError(
                _TOO_MANY.fill(uses=limits.EXPANSIONS, size=limits.EXPANDED_CHARACTERS)
            )


def _arguments(macro: Macro, source: _Input, offset: int) -> list[Located]:
    arguments = []
    if macro.default is not None:
        option = source.take(_OPTION)
        arguments.append(Located.standing_at(macro.default, offset) if option is None else option)
    return arguments + [source.argument() for _ in range(macro.parameters - len(arguments))]


def _substituted(body: Located, arguments: list[Located]) -> list[Located]:
    parts, done = [], 0
    for match in _PARAMETER.finditer(body.text):
        if match[1] == "#":
            parts.append(body[done : match.start() + 1])
        elif match[1] and int(match[1]) <= len(arguments):
            parts += [body[done : match.start()], arguments[int(match[1]) - 1]]
        else:
            continue
        done = match.end()
    return [*parts, body[done:]]


def _glued(parts: list[Located]) -> Located:
    r"""The parts in a row, with a space where `\log` and `x` would fuse into `\logx`."""
    row: list[Located] = []
    for part in filter(None, parts):
        if row and part.text[0].isalpha() and _ENDS_IN_COMMAND.search(row[-1].text[-40:]):
            row.append(Located.standing_at(" ", part.offsets[0]))
        row.append(part)
    return Located.join(row)


Definitions = Mapping[str, Macro]


def _name(source: _Input) -> str:
    source.take(_STAR)
    return source.argument().text.strip()


def _signature_and_body(source: _Input) -> Macro:
    count, default = source.take(_OPTION), source.take(_OPTION)
    if count and not re.fullmatch(r"\s*[0-9]\s*", count.text):
        raise _Unreadable
    parameters = int(count.text) if count else 0
    return Macro(source.argument().text, parameters, None if default is None else default.text)


def _newcommand(source: _Input, _: Definitions) -> Definitions:
    return {_name(source): _signature_and_body(source)}


def _providecommand(source: _Input, defined: Definitions) -> Definitions:
    return {name: defined.get(name, new) for name, new in _newcommand(source, defined).items()}


def _newenvironment(source: _Input, _: Definitions) -> Definitions:
    name, begin, end = _name(source), _signature_and_body(source), Macro(source.argument().text)
    return {rf"\begin{{{name}}}": begin, rf"\end{{{name}}}": end}


def _def(source: _Input, _: Definitions) -> Definitions:
    name, parameters, body = _name(source), source.take(_PARAMETER_TEXT), source.argument().text
    if parameters and not re.fullmatch(r"(#[1-9])+\s*", parameters.text):
        return {name: Macro(body, fault=DELIMITED.fill(name=name))}
    return {name: Macro(body, parameters.text.count("#") if parameters else 0)}


def _let(source: _Input, defined: Definitions) -> Definitions:
    name, _, old = _name(source), source.take(_EQUALS), source.argument().text
    return {name: defined.get(old, Macro(old, final=True))}


def _operator(source: _Input, _: Definitions) -> Definitions:
    return {_name(source): Macro(rf"\operatorname{{{source.argument().text}}}", final=True)}


def _paired_delimiter(source: _Input, _: Definitions) -> Definitions:
    name, left, right = _name(source), source.argument().text, source.argument().text
    macro = Macro(rf"\left{left} #2\right{right}", 2, default="")  # the option is only a size
    return {name: macro, name + "*": macro}


_DEFINERS = {
    r"\newcommand": _newcommand,
    r"\renewcommand": _newcommand,
    r"\DeclareRobustCommand": _newcommand,
    r"\providecommand": _providecommand,
    r"\newenvironment": _newenvironment,
    r"\renewenvironment": _newenvironment,
    r"\def": _def,
    r"\gdef": _def,
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
}
DEFINER = "|".join(map(re.escape, _DEFINERS))
