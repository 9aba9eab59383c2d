"""The right answer on a position, by the program's own moves and leaves, and how it differs."""

from collections import defaultdict
from dataclasses import dataclass
from math import inf
from typing import Any

from gomoku_edu.feedback.programs.any_game.watched import WatchedCall
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.search.values import value_text
from gomoku_edu.tracing.findings.choices import named_moves
from gomoku_edu.tracing.inference.dataflow.flows import Path
from gomoku_edu.tracing.inference.dataflow.parts import part_at, parts_of
from gomoku_edu.tracing.inference.nodes import CallNode
from gomoku_edu.tracing.scores import is_number, same_number
from gomoku_edu.tracing.watching.code.windows import window_in
from gomoku_edu.tracing.watching.values.copies import Copier

Move = tuple[Any, ...]  # its parts, such as a row and a column


@dataclass
class OwnQuestion:
    """A position whose value and best moves were worked out from the program's whole tree."""

    text: str
    cost: int
    window: tuple[Any, Any]  # the root's own: beyond it, all values are alike
    value: Any
    value_at: Path | None  # where the answer has its value, if it has one
    worths: dict[Move, Any]
    move_at: list[Path]
    is_guessed: bool  # does the answer only look like a move, with no code to show that it is?

    def passes(self, loaded: Loaded, fuel: int) -> bool:
        answer = loaded.run(self.text, fuel)
        return (
            not answer.error and self.has_value(answer.returned) and self.has_move(answer.returned)
        )

    def has_value(self, returned: Any) -> bool:
        return self.value_at is None or self.is_best(self.value_in(returned))

    def has_move(self, returned: Any) -> bool:
        is_a_choice = self.move_at and not all(map(self.is_best, self.worths.values()))
        return not is_a_choice or self.is_best(self.worths.get(self.move_in(returned)))

    def value_in(self, returned: Any) -> Any:
        return part_at(returned, self.value_at or ())

    def move_in(self, returned: Any) -> Move:
        return tuple(Copier().move(part_at(returned, where)) for where in self.move_at)

    def is_best(self, value: Any) -> bool:
        low, high = self.window
        clamped = (min(max(each, low), high) for each in (value, self.value))
        return is_number(value) and same_number(*clamped)


def question_for(
    text: str, own: WatchedCall, whole: WatchedCall, moves: bool
) -> OwnQuestion | None:
    """`whole` is the same call with no pruning. None if its tree settles nothing."""
    worths, root, returned = _worths(whole), whole.root, own.answer.returned
    if worths[root] is None:
        return None
    value_at = _outside(own, own.root.facts.own_slot)
    given = None if value_at is None else part_at(returned, value_at)
    value_at = value_at if is_number(given) and given == own.root.score else None
    places = [at for where, _ in root.facts.moves if (at := _outside(own, where)) is not None]
    is_guessed = not places or len(places) < len(root.facts.moves)
    named = {move: c for c, move in _moves(root, is_guessed).items() if _is_move(move, c)}
    if is_guessed:
        parts = ({(): returned} | parts_of(returned)).items()
        places = [at for at, part in parts if at != value_at and (Copier().move(part),) in named][
            :1
        ]
    by_move = {move: _offer(root, child, worths) for move, child in named.items()}
    is_read = moves and root.answerable and len(named) == len(root.children)
    places *= is_read and worths[root] in by_move.values()
    cost, window = own.answer.cost, _window(own.root)
    return OwnQuestion(text, cost, window, worths[root], value_at, by_move, places, is_guessed)


def _moves(root: CallNode, is_guessed: bool) -> dict[CallNode, Move]:
    return {child: (child.move,) for child in root.children} if is_guessed else named_moves(root)


def _is_move(move: Move, child: CallNode) -> bool:
    """A variable that is set only after the call would still hold the move before."""
    known = [child.move, *child.via.turn, *child.turn_parts()]
    return all(part is not ... and part in known for part in move)


def _worths(whole: WatchedCall) -> dict[CallNode, Any]:
    """Each node's score, or what that should have been, or None if that cannot be told."""
    suspects = {each.node for each in whole.broken if each.rule in ("choice", "cutoff")}
    worths: dict[CallNode, Any] = {}
    for node in reversed(whole.evidence.nodes):
        worths[node] = node.score
        corrected = any(worths[child] != child.score for child in node.children)
        offers = [_offer(node, child, worths) for child in node.children]
        if not (corrected or node in suspects):
            is_its_own = node.side and offers and node.score not in offers  # no child gave it
            worths[node] = None if is_its_own else node.score
        else:
            has_more = node.cut or (corrected and node.facts.others)
            if not node.answerable or has_more or None in offers:
                worths[node] = None
            elif node.side:
                worths[node] = max(offers) if node.role == "max" else min(offers)
            else:
                odds = zip(node.chances or (), offers, strict=False)
                worths[node] = sum(p * offer for p, offer in odds if p) if node.chances else None
    return worths


def _offer(node: CallNode, child: CallNode, worths: dict[CallNode, Any]) -> Any:
    return worths[child] and worths[child] * child.sign * node.sign


def _outside(own: WatchedCall, where: Path | None) -> Path | None:
    """Where this part of the root's answer is in what its wrappers return, if they hand it on."""
    inner, outer = own.root.answering, own.root.calls[0]
    if where is None or inner is outer or repr(inner.returned) == repr(outer.returned):
        return where
    same = [
        at for at, part in parts_of(inner.returned).items() if repr(part) == repr(outer.returned)
    ]
    return where[1:] if same == [where[:1]] else None


def _window(node: CallNode) -> tuple[Any, Any]:
    """The first that the search was given, in the terms of the root's score."""
    root = node
    while (window := window_in(node.calls[-1], node.calls[-1].entry[2]))[0] is None:
        if not node.children:
            return -inf, inf
        node = node.children[0]
    low, high = window if node.sign == root.sign else (-window[1], -window[0])
    # Below the root, an edge such as 0 may be a best score that started too high.
    return (low, high) if low < high and (node is root or low < 0 < high) else (-inf, inf)


def only_cutoffs_differ(own: WatchedCall, whole: WatchedCall) -> bool:
    """Noise, a guess at what to skip, or a deeper answer from a table would explain more."""
    plies: dict[Any, set[int]] = defaultdict(set)
    for node in [*own.evidence.nodes, *whole.evidence.nodes]:
        plies[node.board].add(node.ply)
    searched = {node.board for node in own.choosers} & {node.board for node in whole.choosers}

    def is_part_of(part: CallNode, full: CallNode) -> bool:
        if not (part.children and full.children):
            if part.board is not None and part.board in searched:  # a table gave its score
                return len(plies[part.board]) == 1
            return not (part.children or full.children) and part.score == full.score
        ours, theirs = ({repr(c.move): c for c in node.children} for node in (part, full))
        if len(ours) < len(theirs) and not part.cut:
            return False
        return all(move in theirs and is_part_of(ours[move], theirs[move]) for move in ours)

    return is_part_of(own.root, whole.root)


def picks_its_best(question: OwnQuestion, own: WatchedCall) -> bool:
    """Does it choose a move that its own search, right or wrong, scored best?"""
    root, move = own.root, question.move_in(own.answer.returned)
    chosen = [child for child, name in _moves(root, question.is_guessed).items() if name == move]
    return root.answerable and any(root.offer(child) == root.best_offer() for child in chosen)


def stands_for_infinity(own: WatchedCall, *worths: Any) -> bool:
    """With `best = -1000`, a loss of a million comes out as −1000, and that is still a loss."""
    score = own.root.score
    leaves = {abs(node.score or 0) for node in own.evidence.nodes if not node.children}
    is_own = is_number(score) and abs(score) not in leaves
    return is_own and all(is_number(worth) and worth * score > 0 for worth in worths)


def sentence(question: OwnQuestion, own: WatchedCall) -> str:
    returned, right = own.answer.returned, value_text(question.value)
    name = f"`{own.root.calls[0].function.name}`"
    by = "By your program's own moves and scores,"
    if question.has_move(returned):
        given = value_text(question.value_in(returned))
        return f"Here {name} gives the value {given}. {by} this position is worth {right}."
    move = question.move_in(returned)
    best = _text(next(each for each, worth in question.worths.items() if question.is_best(worth)))
    if move not in question.worths:
        return f"Here {name} gives {_text(move)}, which is not one of its moves. Best is {best}."
    wants = "highest" if own.root.role == "max" else "lowest"
    return (
        f"Here {name} chooses {_text(move)}. {by} that move is worth "
        f"{value_text(question.worths[move])}, and the move {best} is worth {right}. "
        f"This player wants the {wants}."
    )


def _text(move: Move) -> str:
    return repr(move[0] if len(move) == 1 else move)
