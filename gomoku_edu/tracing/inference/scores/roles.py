"""Each node's score, and whether it is MAX, MIN or chance.

A role needs two kinds of evidence. The code must take the highest, the lowest or the mean of its
children's scores, and the run must bear that out. Names are no evidence, and nor are values that
merely fit. Without both, the node is a plain call.
"""

from collections import defaultdict
from typing import Any

from gomoku_edu.tracing.inference.boards.grids import Layout
from gomoku_edu.tracing.inference.dataflow.code_facts import OPPOSITE, CodeFacts, CodeReader
from gomoku_edu.tracing.inference.dataflow.parts import numbers_in, part_at, result_of
from gomoku_edu.tracing.inference.nodes import CallNode, is_same_call
from gomoku_edu.tracing.inference.scores.likeness import share_roles
from gomoku_edu.tracing.inference.scores.odds import odds_of
from gomoku_edu.tracing.inference.scores.unread import facts_from_the_run
from gomoku_edu.tracing.scores import is_number
from gomoku_edu.tracing.watching.code.windows import window_in
from gomoku_edu.tracing.watching.hints import Watched
from gomoku_edu.tracing.watching.values.copies import atom

NO_FACTS = CodeFacts()


def find_scores(nodes: list[CallNode], reader: CodeReader, hints: Watched) -> None:
    """Set each node's `facts`, `sign` and `score`."""
    parents = [node for node in nodes if node.children]
    readable = all(node.chooser.function.tree for node in parents)
    for node in nodes:
        node.facts = NO_FACTS
    for node in parents if readable else ():
        above = node.parent and node.parent.facts
        node.answering, node.facts = reader.read(
            node, above.slot if above and above.kinds else None
        )
    if not readable or (hints.score is not None and not any(n.facts.kinds for n in parents)):
        facts_from_the_run(nodes, hints)
    for node in nodes:
        above = node.parent.facts if node.parent else NO_FACTS
        node.sign = node.parent.sign * above.sign if node.parent else 1
        slot = above.slot if above.kinds else node.facts.own_slot if node.facts.kinds else ()
        # A root that makes no choice that we can read may as well return a move as a score.
        is_unread = node.children and not (node.parent or node.facts.kinds or hints.score)
        node.score = None if is_unread else _score(node, slot, hints)


def _score(node: CallNode, slot: Any, hints: Watched) -> Any:
    call = node.answering
    if hints.score is not None:
        number = hints.score_in(call.returned)
    elif slot == () or call.kept:
        number = result_of(call).get(slot) if slot else atom(call.returned)
    else:
        number = slot and part_at(call.returned, slot)
    return number if is_number(number) and call.finished else None


def find_roles(nodes: list[CallNode], reader: CodeReader, layout: Layout | None) -> None:
    groups: dict[Any, list[CallNode]] = defaultdict(list)
    for node in nodes:
        if node.children and node.facts.kinds and node.role is None and not _only_repeats(node):
            groups[node.chooser.function, node.facts.line, node.facts.kinds].append(node)
    open_to_doubt = []
    for (*_, kinds), group in groups.items():
        roles = {node: _roles_that_fit(node) for node in group}
        if all(roles.values()):  # one node that fits no reading shows that the code was misread
            for node, fitting in roles.items():
                node.role = fitting[0] if len(fitting) == 1 else None
            open_to_doubt += group if len(kinds) > 1 else []
            _trust_the_start(group, reader)
        else:
            for node in group:
                node.facts = node.facts._replace(kinds=frozenset())
    _read_by_their_neighbours([n for n in nodes if n.children and not n.facts.kinds], reader)
    leaves = [node for node in nodes if not node.children]
    share_roles(nodes, open_to_doubt, leaves, layout)
    for node in nodes:
        if node.role == "chance" and node.children and node.chances is None:
            node.chances = odds_of(node)


def _read_by_their_neighbours(unread: list[CallNode], reader: CodeReader) -> None:
    """With `best = score`, one side makes no choice. It should oppose the side that does."""
    unread = [node for node in unread if node.chooser.function.recursive]
    around = {each.role for n in unread for each in [n.parent, *n.children] if each and each.role}
    if len(around) != 1 or not around <= {*OPPOSITE} or not all(map(_keeps_the_last, unread)):
        return
    if {node.parent for node in unread} & {*unread}:
        return  # both sides are unread, so the code makes a choice that we cannot read
    if {pick.kind for pick in reader.picks()} == around and any(
        len(set(node.offers())) > 1 for node in unread
    ):
        role = OPPOSITE[around.pop()]
        for node in unread:
            node.role = role
            node.score = node.children[-1].score if node.finished else None
            node.facts = node.facts._replace(kinds=frozenset([role]), own_slot=(), exact=True)


def _keeps_the_last(node: CallNode) -> bool:
    """Does it score each move once, and return the last score with no test of any?"""
    last, moves = node.children[-1], {repr(child.move) for child in node.children}
    is_plain = node.run and len(moves) == len(node.children) and not node.facts.tests
    kept = is_number(last.score) and atom(node.answering.returned) == last.score
    return bool(is_plain) and (kept or not node.finished)


def _only_repeats(node: CallNode) -> bool:
    """A `while` loop that searches its own board again and again chooses among no moves."""
    is_while = node.run is not None and not (node.run.loop.targets or node.run.loop.iterable)
    first = node.children[0].via
    same = (c.board == node.board and is_same_call(c.via, first) for c in node.children)
    is_driver = first.function.window is not None and not node.chooser.function.recursive
    return is_while and is_driver and all(same)


def _trust_the_start(group: list[CallNode], reader: CodeReader) -> None:
    """With `best = -inf` and then `min`, where no other line takes a `max`, this one should."""
    first = group[0]
    if first.role not in OPPOSITE or first.negates or not all(map(_is_stuck, group)):
        return
    if len({pick.kind for pick in reader.picks()}) == 1:
        for node in group:
            node.role = OPPOSITE[node.role or ""]


def _is_stuck(node: CallNode) -> bool:
    """Did it start where no score could beat it?"""
    leaves = [child.score for child in node.children if not child.children]
    at_the_far_end = node.score and (node.score > 0) == (node.role == "max")
    return bool(at_the_far_end and starting_value(node)) and node.score not in leaves


def _roles_that_fit(node: CallNode) -> list[str]:
    """Those that the code allows, and that explain the node's score."""
    facts, unseen = node.facts, any(each.score is None for each in [node, *node.children])
    fitting = [role for role in OPPOSITE if role in facts.kinds and _fits(node, role)]
    if "sum" in facts.kinds and facts.weighted and (odds_of(node) or not node.finished):
        fitting.append("chance")
    # Where the code could do either, only a node that does it properly tells which.
    plainly = [r for r in fitting if r == "chance" or unseen or node.score == node.best_offer(r)]
    return plainly or fitting


def _fits(node: CallNode, role: str) -> bool:
    """A wrong score fits too, if the code shows how it could come about."""
    facts, own, offers = node.facts, node.score, node.offers()
    if not offers:
        return not any(child.finished for child in node.children)  # its children give no numbers
    if own is None or not facts.exact:
        return len(facts.kinds) == 1 or own is None or "sum" not in facts.kinds or own in offers
    best = node.best_offer(role)
    if own == best or starting_value(node) or own in fair_edges(node, role):
        return True
    if facts.lost:
        return False
    beyond = (own > best) == (role == "max")  # from a move that was scored with no call
    is_edge = own in window_in(node.chooser, node.chooser.entry[2])
    return (beyond and len(facts.kinds) == 1) or (facts.may_slip if own in offers else is_edge)


def starting_value(node: CallNode) -> tuple[str, int] | None:
    """The variable, such as `best`, that the code set to the very score that the node returns."""
    first = node.children[0].via
    began = first.among.began[2] if first.among and first.among.began else node.starting
    for name, line in node.facts.starts:
        if node.score in numbers_in(began.get(name, node.starting.get(name))).values():
            return name, line
    return None


def fair_edges(node: CallNode, role: str) -> list[Any]:
    """A fail-hard search returns α or β in place of a score that lies beyond it."""
    call, best, fair = node.chooser, node.best_offer(role), []
    for alpha, beta in (window_in(call, call.entry[2]), window_in(call, node.starting)):
        if alpha is not None:
            fair += [alpha] * (best <= alpha) + [beta] * (best >= beta)
    return fair


def settle_root(root: CallNode) -> None:
    """A root that returns only a move has its best child's score."""
    if root.score is None and root.role in OPPOSITE and root.facts.exact and root.finished:
        best = root.best_offer() if root.offers() else None
        given = part_at(root.answering.returned, root.facts.slot)
        may_be_adjusted = root.facts.lost and root.answering.function.recursive and is_number(given)
        root.score = None if may_be_adjusted and given != best else best


def is_a_game(nodes: list[CallNode], reader: CodeReader, on_a_board: bool) -> bool:
    """The height of a tree takes a `max` too. A game has a board, two sides, or luck."""
    choosing = [n for n in nodes if n.children and (n.role or n.facts.kinds - {"sum"})]
    if any(n.negates or n.role == "chance" or (on_a_board and n.facts.exact) for n in choosing):
        return True
    kinds = {node.role or kind for node in choosing for kind in node.facts.kinds}
    if len(kinds) == 1:
        kinds |= {pick.kind for pick in reader.picks() if pick.slot == choosing[0].facts.slot}
    return len(kinds) > 1
