"""Which range each index and each slot of an array runs over, in some SymPy relations."""

from collections.abc import Hashable, Mapping, Sequence

import sympy
from sympy.core.function import AppliedUndef

from maxent_sym.errors import InputError
from maxent_sym.logic.terms import Index, Sort

Range = tuple[sympy.Expr, sympy.Expr]


def slots_of(node: sympy.Expr) -> tuple[sympy.Basic, ...]:
    return tuple(node.indices if isinstance(node, sympy.Indexed) else node.args)


def array_of(node: sympy.Expr) -> Hashable:
    """P̃[x] and P̃[x, y] are two arrays."""
    return node.base if isinstance(node, sympy.Indexed) else node.func, len(slots_of(node))


class Ranges:
    """Indices, slots and ranges fall into classes that must be one sort."""

    def __init__(self, relations: Sequence[sympy.Basic]) -> None:
        self._parents: dict[Hashable, Hashable] = {}
        self._ranges: dict[Sort, Range] = {}
        self._sizes: dict[sympy.Symbol, tuple[Sort, int]] = {}
        self._free: dict[sympy.Basic, set[sympy.Symbol]] = {r: set() for r in relations}
        self._summed: dict[sympy.Symbol, set[Sort]] = {}
        for relation in relations:
            self._visit(relation, relation, {})
        for relation in relations:
            self._settle_free_indices(relation)

    def _root(self, item: Hashable) -> Hashable:
        while item in self._parents:
            item = self._parents[item]
        return item

    def _join(self, one: Hashable, other: Hashable, where: sympy.Basic) -> None:
        one, other = self._root(one), self._root(other)
        if isinstance(one, Sort):
            one, other = other, one
        if one != other:
            if isinstance(one, Sort):
                raise InputError(f"{where} is taken over two different ranges: use one")
            self._parents[one] = other

    def _visit(
        self, node: sympy.Basic, relation: sympy.Basic, bound: Mapping[sympy.Basic, Sort]
    ) -> None:
        def key(index: sympy.Symbol) -> Hashable:
            if index not in bound:
                self._free[relation].add(index)
            return bound.get(index, (relation, index))

        if isinstance(node, sympy.Sum | sympy.Product):
            for limit in reversed(node.limits):
                if not limit[2].free_symbols.isdisjoint(bound):
                    raise InputError(f"a range that depends on an index is not supported: {limit}")
                bound = {**bound, limit[0]: self.sort(limit)}
                self._summed.setdefault(limit[0], set()).add(self.sort(limit))
            self._visit(node.function, relation, bound)
        elif isinstance(node, sympy.Indexed | AppliedUndef):
            for k, index in enumerate(slots_of(node)):
                if isinstance(index, sympy.Symbol):
                    self._join((array_of(node), k), key(index), node)
        elif isinstance(node, sympy.KroneckerDelta | sympy.Eq | sympy.Ne) and node is not relation:
            indices = [key(side) for side in node.args if isinstance(side, sympy.Symbol)]
            for index in indices[1:]:
                self._join(indices[0], index, node)
        else:
            for argument in node.args:
                self._visit(argument, relation, bound)

    def _settle_free_indices(self, relation: sympy.Basic) -> None:
        """An index whose arrays are never summed runs over the range of a sum of that name."""
        for index in sorted(self._free[relation], key=str):
            if index in self._sizes:
                raise InputError(f"{index} is the end of a range, and cannot be an index too")
            summed = self._summed.get(index, set())
            if len(summed) == 1 and not isinstance(self._root((relation, index)), Sort):
                self._join((relation, index), next(iter(summed)), index)

    def sort(self, limit: sympy.Tuple) -> Sort:
        _, first, last = limit
        offset, end = last.as_coeff_Add()
        if not (first.is_Integer and offset.is_Integer and (end == 0 or end.is_Symbol)):
            raise InputError(f"a range must run from a whole number to a symbol or number: {limit}")
        count = last - first + 1
        if count.is_Integer and count < 1:
            raise InputError(f"the range {limit} is empty")
        sort = Sort(sympy.latex(count), int(count) if count.is_Integer else None)
        while self._ranges.setdefault(sort, (first, last)) != (first, last):
            sort = Sort(f"{{{sort.name}}}", sort.size)
        size = sort, int(first - offset - 1)
        if end != 0 and self._sizes.setdefault(end, size) != size:
            raise InputError(f"{end} ends two different ranges, which is not supported: {limit}")
        return sort

    def _sort_of(self, item: Hashable) -> Sort:
        root = self._root(item)
        if not isinstance(root, Sort):
            self._parents[root] = root = Sort(f"|I_{{{len(self._ranges) + 1}}}|")
            self._ranges[root] = sympy.Integer(1), sympy.oo
        return root

    def sorts(self, node: sympy.Expr) -> tuple[Sort, ...]:
        return tuple(self._sort_of((array_of(node), k)) for k in range(len(slots_of(node))))

    def free(self, relation: sympy.Basic) -> dict[sympy.Symbol, Sort]:
        indices = sorted(self._free[relation], key=str)
        if stray := self._used_as_numbers(relation) - set(indices):
            raise InputError(
                f"{min(map(str, stray))} is an index in one relation and a number in {relation}"
            )
        return {index: self._sort_of((relation, index)) for index in indices}

    def _used_as_numbers(self, relation: sympy.Basic) -> set[sympy.Symbol]:
        return set(relation.free_symbols) & set().union(*self._free.values())

    def ends(self) -> list[sympy.Symbol]:
        return list(self._sizes)

    def is_summed(self, sort: Sort) -> bool:
        return any(sort in sorts for sorts in self._summed.values())

    def count(self, symbol: sympy.Symbol) -> Sort:
        """A sort whose size stands for a whole number that ends no range."""
        return self.sort(sympy.Tuple(symbol, 1 if symbol.is_positive else 0, symbol))

    def usual_index(self, sort: Sort) -> Index:
        """A new index, named as those of that sort are."""
        names = (sympy.latex(index) for index, sorts in self._summed.items() if sort in sorts)
        return Index(next(names, "i"), sort)

    def first(self, sort: Sort) -> int:
        return int(self._ranges[sort][0])

    def size(self, symbol: sympy.Symbol) -> tuple[Sort, int] | None:
        """The sort whose range ends at the symbol, and the symbol less that sort's size."""
        return self._sizes.get(symbol)
