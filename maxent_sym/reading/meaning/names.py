"""What a name means: a definition put to use, an array with indices left out, or an unknown."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import combinations

from maxent_sym.logic.terms import Sort, Term
from maxent_sym.reading.meaning.calls import Calls
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.meaning.points import Scope
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.cursor import MATRICES
from maxent_sym.reading.survey.alphabet import Use, is_hole
from maxent_sym.words import Words

_RANGES = Words("cannot tell what the indices of `{text}` run over", "无法确定 `{text}` 的下标范围")
_UNFILLED = Words(
    "cannot tell what the dot in `{text}` runs over", "无法确定 `{text}` 中的点指什么"
)


@dataclass
class Names(Calls, ABC):
    @abstractmethod
    def textbook(self, use: Use, scope: Scope) -> Term | None: ...

    def name(self, name: s.Name, scope: Scope) -> Term:
        use = self.use(name, scope)
        self.leaned_on.add(root_of(use.base))
        key = use.family, use.script_count
        if key in self.vocabulary.vectors.matrices and not use.args:
            raise s.Unreadable(MATRICES)
        held = use.family in scope.frozen or use.template in self.glossary.constants
        return (
            (None if held else self.defined(use, scope))
            or (None if held else self.primed(use, scope))
            or (None if held else self.textbook(use, scope))
            or self.completed(use, scope)
            or (None if held else self.loosely_defined(use, scope))
            or self.unknown(use, scope)
        )

    def completed(self, use: Use, scope: Scope) -> Term | None:
        """`f_i` for `f_i(x, y)`, `π(·|x)`, and the vector `w` for its component `w_j`."""
        holes = any(is_hole(item.node) for item in use.args)
        points = self.points(use, scope)
        for example in self.examples(use):
            sorts = [self.sort_at(example, at) for at in range(len(example.spots))]
            for kept in combinations(range(len(sorts)), len(points)):
                missing = [at for at in range(len(sorts)) if at not in kept]
                fits = all(
                    sorts[at] == point.sort and example.spots[at].given == spot.given
                    for at, point, spot in zip(kept, points, use.spots, strict=True)
                )
                if fits and self.may_omit(use, example, missing, sorts, scope):
                    given = dict(zip(kept, points, strict=True))
                    return self.at(example, given, scope)
        if holes:
            raise s.Unreadable(_UNFILLED.fill(text=use.name.text))
        if (use.family, use.script_count) in self.vocabulary.vectors.vectors:
            if use.family not in scope.frozen and (value := self.loosely_defined(use, scope)):
                return value
            if any(each.script_count == use.script_count + 1 for each in self.examples(use)):
                if (use.family, use.script_count + 1) not in self.vocabulary.vectors.vectors:
                    raise s.Unreadable(_RANGES.fill(text=use.name.text))
            return self.spread(use, points, (self.axis(self.dimension(), scope),))
        return None

    def may_omit(
        self, use: Use, example: Use, missing: list[int], sorts: list[Sort], scope: Scope
    ) -> bool:
        vectors = self.vocabulary.vectors.vectors
        scripts = [at for at in missing if at < example.script_count]
        if not missing or example.script_count - len(scripts) != use.script_count:
            return False
        if len(missing) > len(scripts) and use.args:
            holes = sum(is_hole(item.node) for item in use.args)
            return holes == len(missing) and len(use.args) == len(example.args)
        if use.args and [i.is_point for i in use.args] != [i.is_point for i in example.args]:
            return False
        if (use.family, use.script_count) in vectors:
            return len(scripts) == 1 and (example.family, example.script_count) not in vectors
        if scripts:
            return all(sorts[at] in scope.implicit for at in scripts)
        if use.base in self.vocabulary.alphabet.arguments:
            return False
        averaged = all(sorts[at] in scope.implicit for at in missing)
        return averaged or use.family not in self.vocabulary.homonyms

    def dimension(self) -> Sort:
        """The set that components run over, where no component is ever written."""
        vectors = self.vocabulary.vectors.vectors
        for family, count in sorted(vectors):
            for example in self.vocabulary.examples.get(family, []):
                if example.script_count == count + 1 and (family, count + 1) not in vectors:
                    return self.sort_at(example, 0 if example.name.sup else count)
        return Sort("d")
