"""One statement: its links in turn, and what it leaves in scope."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from maxent_sym.checking.link import EQUALS, Chain, Link
from maxent_sym.checking.roles import declarations, problems
from maxent_sym.checking.roles.binding import bind
from maxent_sym.checking.roles.definitions import as_head, define_ahead, is_value
from maxent_sym.checking.roles.links import given, judge_link
from maxent_sym.checking.roles.prose import stated
from maxent_sym.checking.verdicts.claims import Outcome, unchecked
from maxent_sym.logic.step import Verdict
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.scope.scope import Kind, Premise, Scope, Standing, family, letters_in
from maxent_sym.reading.script import phrases
from maxent_sym.reading.script.phrases import Cue
from maxent_sym.words import Words

MOST_RESULTS = 16  # that are kept for later steps; older ones follow from the definitions or lapse
_DENIED = Words("quoted in order to be denied", "这是文中要否定的式子")
_SKIPPED = Words("skipped at the author's request", "按作者的注释跳过")
_DECLARES = Words("says what a letter ranges over", "说明字母的取值范围")
_UPDATE = Words("a step of an algorithm", "算法中的一步")
_CASE = Words("chooses a case", "分情况讨论")
_UNJUDGED = Words("a claim with `{sign}` is out of scope", "含 `{sign}` 的断言不在检查范围内")
_TOO_DEEP = Words("too deeply nested to check", "嵌套太深，无法检查")
_KINDS = {Cue.IF: Kind.CASE, Cue.TAKES: Kind.CHOICE}


def judge_chain(scope: Scope, chains: Sequence[Chain]) -> tuple[list[Outcome], Scope]:
    """The outcome of each link of `chains[0]`. The rest of its section comes after it."""
    chain = chains[0]
    statement, count = chain.statement, len(chain.links)
    if statement.directive == "skip":
        return [given(_SKIPPED)] * count, scope
    if statement.directive is None and phrases.is_denied(statement.setting):
        return [given(_DENIED)] * count, scope
    if phrases.OTHERWISE.search(statement.setting.lead):
        scope = _other_case(scope, chain)
    if case := declarations.case_of(chain, scope.names.letters):
        return [given(_CASE)], scope if _is_afterthought(chain) else _with_case(scope, case)
    if declarations.is_declaration(chain) and (count == 1 or declarations.range_of(chain)):
        return [_declared(chain.links[0])] * count, _with_bounds(scope, chain)
    if (letters := scope.names.letters.at(chain.nodes)) is not scope.names.letters:
        scope = scope.with_names(letters=letters)
    scope = define_ahead(problems.set_in_prose(scope, chain), chains)
    outer, scope = scope, _with_afterthoughts(scope, chains)
    borrowed = set(scope.premises) - set(outer.premises)
    outcomes: list[Outcome] = []
    for link in chain.links:
        outcome, scope = _link(link, scope, outcomes[-1] if outcomes else None)
        outcomes.append(outcome)
    scope = replace(scope.without(borrowed.__contains__), cases=outer.cases)
    is_elsewhere = (
        phrases.ANOTHER_PROBLEM.search(statement.setting.lead) and not chain.differentiates
    )
    if (
        is_elsewhere
        and outcomes[0].step.verdict is not Verdict.PROVED
        and scope.unknowns == outer.unknowns
    ):
        scope = scope.without(
            lambda p: (
                p in outer.premises
                and p.kind in (Kind.STATIONARITY, Kind.RESULT)
                and p.standing is not Standing.USUAL
            )
        )
        scope = (
            scope
            if any(p.kind is Kind.STATIONARITY for p in scope.premises)
            else replace(scope, unknowns=frozenset())
        )
    return outcomes, _concluded(scope, chain, outcomes)


def _link(link: Link, scope: Scope, before: Outcome | None) -> tuple[Outcome, Scope]:
    if link.sign in declarations.UNJUDGED:
        return _declared(link), scope
    settled = (
        before.success.read.taken[1]
        if before and before.success and not isinstance(link.left, s.Optimum)
        else None
    )
    try:
        judged = judge_link(link, scope, settled)
    except s.Unreadable as error:
        return unchecked(error.reason), scope
    except RecursionError:
        return unchecked(_TOO_DEEP), scope
    return judged.outcome, judged.scope


def _declared(link: Link) -> Outcome:
    if link.sign == "←":
        return given(_UPDATE)
    is_range = declarations.range_of(link.chain) or (link.sign in "∈∼" and s.letter_of(link.left))
    if (link.cue in (Cue.CONCLUDES, Cue.GOAL) and not is_range) or (
        link.sign == "→" and not isinstance(link.left, s.Name)
    ):
        return unchecked(_UNJUDGED.fill(sign=link.sign))
    return given(_DECLARES)


def _with_bounds(scope: Scope, chain: Chain) -> Scope:
    if (
        chain.links[0].sign != "∈"
        or not isinstance(chain.head, s.Name)
        or scope.names.letters.is_index(chain.head.key)
    ):
        return scope
    subjects = [side.text for side in (*chain.statement.subjects, chain.statement.sides[0])]
    texts = (text for subject in subjects for text in declarations.bounds(subject, chain.nodes[1]))
    standing = Standing.UNCHECKED if chain.cue is Cue.CONCLUDES else Standing.STATED
    kind = _KINDS.get(chain.cue, Kind.ASSUMPTION)
    return scope.assuming(
        *(
            replace(stated(text, scope, kind), standing=standing, line=chain.links[0].line)
            for text in texts
        )
    )


def _with_case(scope: Scope, case: s.Comparison) -> Scope:
    letters = {case.left.text, case.right.text}
    others = (each for each in scope.cases if {each.left.text, each.right.text} != letters)
    return replace(scope, cases=(*others, case))


def _other_case(scope: Scope, chain: Chain) -> Scope:
    """ "Otherwise" turns the last case round, and "off the diagonal" needs none before it."""
    if scope.cases:
        return _with_case(scope, declarations.opposite(scope.cases[-1]))
    letters = list(
        {n.text: n for name in chain.nodes[0].names() for n in name.sub if s.letter_of(n)}.values()
    )
    if len(letters) == 2 and phrases.OFF_DIAGONAL.search(chain.statement.setting.lead):
        return _with_case(
            scope,
            s.Comparison((*letters[0].tokens, *letters[1].tokens), letters[0], "≠", letters[1]),
        )
    return scope


def _is_afterthought(chain: Chain) -> bool:
    """Whether it follows the relation that it qualifies, and ends the sentence."""
    setting = chain.statement.setting
    return len(setting.before) > len(setting.lead) and not phrases.leads_on(setting.after)


def _with_afterthoughts(scope: Scope, chains: Sequence[Chain]) -> Scope:
    """In "…, if i ≠ j" and "…, for x > 0" the condition comes after its claim."""
    own = chains[0].statement.setting.sentence
    if chains[0].cue in (Cue.IF, Cue.TAKES, Cue.ASSUMES):
        return scope
    for chain in chains[1:]:
        if chain.statement.setting.sentence != own:
            break
        if not chain.links:
            continue
        case = declarations.case_of(chain, scope.names.letters)
        is_bound = all(
            link.sign in "<>≤≥≠" and (is_value(link.left) or is_value(link.right))
            for link in chain.links
        )
        is_bound &= all(isinstance(node, s.Name) or is_value(node) for node in chain.nodes)
        is_plain = chain.cue in (
            Cue.IF,
            Cue.TAKES,
            Cue.WHERE,
            Cue.ASSUMES,
        ) or not phrases.WORD.search(chain.statement.setting.lead)
        if case and is_plain and _is_afterthought(chain):
            scope = _with_case(scope, case)
        elif declarations.is_declaration(chain):
            scope = _with_bounds(scope, chain)
        elif is_plain and (is_bound or (chain.cue is Cue.IF and _is_afterthought(chain))):
            scope = scope.assuming(*(link.premise(scope, Kind.CASE) for link in chain.links))
        else:
            break
    return scope


def _concluded(scope: Scope, chain: Chain, outcomes: Sequence[Outcome]) -> Scope:
    """A chain says that its head equals its last side, and may have set a derivative to zero."""
    used = {text for node in chain.nodes for name in node.names() for text in (name.key, name.text)}
    scope = replace(scope, used=scope.used | used)
    judged = [
        (link, each)
        for link, each in zip(chain.links, outcomes, strict=True)
        if not problems.sets_to_zero(link, scope)
    ]
    standings = {each.standing for _, each in judged if each.step.verdict is not Verdict.GIVEN}
    standing = next(
        (x for x in (Standing.FAULTY, Standing.UNCHECKED) if x in standings), Standing.STATED
    )
    if chain.cue is not Cue.GOAL and all(link.sign in EQUALS for link in chain.links):
        scope = scope.assuming(*_overall(scope, chain, standing, len(standings)))
        scope = _with_closed_form(scope, chain, outcomes)
        scope = _with_derivative(scope, chain, standing, is_set=len(judged) < len(chain.links))
    results = [
        p for p in scope.premises if p.kind is Kind.RESULT and p.standing is not Standing.USUAL
    ]
    return scope.without(results[:-MOST_RESULTS].__contains__)


def _with_closed_form(scope: Scope, chain: Chain, outcomes: Sequence[Outcome]) -> Scope:
    """After `g(w) = L(P_w, w) = …` has put the solution in, g is the last side."""
    own = next((d for d in scope.names.definitions if d.origin == chain.links[0]), None)
    proofs = [outcome.success for outcome in outcomes[1:]]
    if own is None or own.variables or not proofs or not all(proofs):
        return scope
    used = {premise.kind for proof in proofs if proof for premise in proof.premises}
    solved = {family(name.base) for name in own.body.names() if name.sub} & scope.unknowns
    if used.isdisjoint({Kind.STATIONARITY, Kind.RESULT}) or not solved - letters_in(chain.nodes[-1]):
        return scope
    if not own.head.args or any(each.standing is not Standing.STATED for each in outcomes[1:]):
        return scope
    return bind(scope, replace(own, body=chain.nodes[-1]), is_new_form=True)


def _overall(scope: Scope, chain: Chain, standing: Standing, count: int) -> Iterator[Premise]:
    readable = [node for node in chain.nodes[1:] if not isinstance(node, s.Unread | s.Optimum)]
    if (
        len(chain.links) > 1
        and readable
        and count
        and standing is not Standing.STATED
        and not isinstance(chain.head, s.Unread)
    ):
        link, last = chain.links[-1], readable[-1]
        premise = link.premise(scope, Kind.RESULT, standing, as_head(chain.head, scope.names))
        if last.text != "0" or not problems.derivative_in(chain):
            yield replace(
                premise, left=chain.head, right=last, text=f"{chain.head.text} = {last.text}"
            )


def _with_derivative(scope: Scope, chain: Chain, standing: Standing, *, is_set: bool) -> Scope:
    found = problems.derivative_in(chain)
    if found is None or not (is_set or problems.is_objective(found[0], scope.names)):
        return scope
    head, name, by = found
    worked = [
        node
        for node in chain.nodes
        if node.text != "0" and s.bare(node) is not head and not isinstance(node, s.Unread)
    ]
    slope = replace(
        chain.links[0].premise(scope, Kind.RESULT, standing),
        left=head,
        right=worked[-1] if worked else problems.ZERO,
        objective=name,
        variables=by,
    )
    earlier = [each for each in scope.derivatives if each.left.text == head.text]
    if is_set:
        return problems.set_to_zero(scope, earlier[-1] if earlier and not worked else slope)
    kept = tuple(each for each in scope.derivatives if each not in earlier)
    scope = replace(scope, derivatives=(*kept, slope))
    is_announced = phrases.SET_TO_ZERO.search(chain.statement.setting.lead)
    is_lagrangian = any(
        p.kind is Kind.STATIONARITY and p.standing is Standing.USUAL and p.objective == name
        for p in scope.premises
    )
    return (
        problems.set_to_zero(scope, slope)
        if is_announced or (is_lagrangian and standing is Standing.FAULTY)
        else scope
    )
