"""Does an alpha-beta prune enough, in its own move order? And if not, why not?

The conventions differ. Cutting on ≥ prunes all that > does, and fail-soft all that fail-hard
does. So the one that prunes least is fail-hard with >. Its inner nodes never return a value
outside their window, and so it cuts only when a *leaf* lies strictly outside. Every correct
alpha-beta makes at least those cuts, and those are the ones required here.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, isfinite

from gomoku_edu.feedback.cases import Outcome, Results, Visit, same_number
from gomoku_edu.feedback.oracle import Oracle
from gomoku_edu.feedback.process import Runner
from gomoku_edu.feedback.visits import Place, Step
from gomoku_edu.search.values import value_text

_MARKED = (-987_654_321.25, 876_543_219.25)  # a wide window that no search arrives at by itself


def missed_cutoffs(
    oracle: Oracle, place: Place, alpha: float = -inf, beta: float = inf
) -> Iterator[Step]:
    """Each move that the search tried after it should have cut off."""
    children = [] if place.is_leaf else list(place.children())
    for child, following in zip(children, [*children[1:], None], strict=False):
        yield from missed_cutoffs(oracle, child, alpha, beta)
        value = oracle.value(child.position, child.depth, child.me)
        bound = beta if place.is_max else alpha
        outside = (value > bound if place.is_max else value < bound) and not same_number(
            value, bound
        )
        if outside and child.is_leaf and following and place.visit.done:
            yield Step(following, _why_cut(place, child, following, value, bound))
            return
        alpha, beta = narrowed(place, value, alpha, beta)


def narrowed(place: Place, value: float, alpha: float, beta: float) -> tuple[float, float]:
    """The window after a child of this value."""
    value = min(max(value, alpha), beta)
    return (value, beta) if place.is_max else (alpha, value)


def _why_cut(place: Place, child: Place, following: Place, value: float, bound: float) -> str:
    other, side = ("MIN", "above β") if place.is_max else ("MAX", "below α")
    return (
        f"{place.where}, the move {child.move_name} is worth {value_text(value)}, which is "
        f"{side} = {value_text(bound)}. {other} already has something better, so the other moves "
        f"here cannot matter, but your search went on to {following.move_name}."
    )


def why_unpruned(oracle: Oracle, results: Results, runner: Runner, negates: bool) -> str | None:
    """The mistake behind right values and too little pruning."""
    deep = [c for c, o in results if o.visits and any(v.children for v in o.visits.children)][-12:]
    hops = list(_marked_hops(runner.run([replace(case, window=_MARKED) for case in deep])))
    if not all(_marks(child) for _, child in hops):
        return "window-not-passed"
    if negates and hops and all(_marks(parent) == _marks(child) for parent, child in hops):
        return "window-not-negated"
    roots = [Place.root(case, outcome.visits) for case, outcome in results if outcome.visits]
    places = [place for root in roots for place in root.walk()]
    if hops and not any(_has_bound(place) for place in places if place.parent):
        return "window-never-narrows"
    cutters = {
        p.is_max for p in places if _stopped_early(oracle, p) and isfinite(p.visit.value or 0)
    }
    if cutters:
        late = (step.place.parent for root in roots for step in missed_cutoffs(oracle, root))
        return None if cutters & {place.is_max for place in late if place} else "one-sided-pruning"
    # Any test for a cutoff, however it is written, fires when α starts far above β.
    crossed = runner.run([replace(case, window=_MARKED[::-1]) for case in deep])
    tops = [Place.root(c, o.visits) for c, o in zip(deep, crossed, strict=False) if o.visits]
    return "no-cutoff" if hops and not any(_stopped_early(oracle, top) for top in tops) else None


def cuts_backwards(results: Results, runner: Runner) -> bool:
    """Testing α ≤ β stops after one move, as a misplaced return does. But not when α > β."""
    cases = [case for case, outcome in results if outcome.visits and _steps(outcome.visits) == 1]
    outcomes = runner.run([replace(case, window=_MARKED[::-1]) for case in cases[:40]])
    return any(outcome.visits and _steps(outcome.visits) > 1 for outcome in outcomes)


def _steps(visit: Visit) -> int:
    return len({child.step for child in visit.children})


def _stopped_early(oracle: Oracle, place: Place) -> bool:
    if place.is_leaf or not place.visit.done:
        return False
    return 0 < _steps(place.visit) < len(oracle.children(place.position))


def _marked_hops(outcomes: list[Outcome]) -> Iterator[tuple[Visit, Visit]]:
    """Each call that had the marked window, with its first child that searched on."""
    for outcome in outcomes:
        visit = outcome.visits
        while visit and _marks(visit):
            child = next((each for each in visit.children if each.children or each.numbers), None)
            if child and child.children:
                yield visit, child
            visit = child


def _marks(visit: Visit) -> set[float]:
    """The marked window among its arguments, negated or not, or nothing if a bound is missing."""
    found = {number for number in visit.numbers if abs(number) in map(abs, _MARKED)}
    return found if len(found) == 2 else set()


def _has_bound(place: Place) -> bool:
    """Was it given any finite number besides its depth?"""
    return sum(map(isfinite, place.visit.numbers)) > (place.depth is not None)
