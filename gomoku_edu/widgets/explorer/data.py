"""What the explorer's page is told, as JSON: a header, and then one step or one node at a time.

Nothing here goes through the whole trace, so a huge one opens and steps as fast as a small one.
The page's side of these records is described in page/layout.js.
"""

from bisect import bisect_left, bisect_right
from typing import Any

from gomoku_edu.drawing.canvas import shorten
from gomoku_edu.drawing.moment import Moments
from gomoku_edu.rules.position import move_name
from gomoku_edu.search.tree import Tree
from gomoku_edu.search.values import value_text
from gomoku_edu.tracing.compare import TracePair
from gomoku_edu.tracing.moves import (
    not_considered,
    shown_reason,
    skipped_word,
    untried,
    untried_names,
)
from gomoku_edu.tracing.overview import overview, saving_texts
from gomoku_edu.tracing.scores import counted, score_for
from gomoku_edu.tracing.search_tree import NEVER, SearchTree
from gomoku_edu.tracing.source import Source
from gomoku_edu.tracing.trace import Trace, no_findings, noun, title
from gomoku_edu.widgets.explorer.branches import LONGEST_MOVE, branch, chance_text, is_small
from gomoku_edu.widgets.explorer.questions import Question, has_window, questions_at
from gomoku_edu.widgets.explorer.sampling import Samples

Json = dict[str, Any]
WHOLE_NODES, WHOLE_LEAVES = 80, 18  # a tree this small is shown unfolded
MAP_COLUMNS = 360
SAMPLE_STEPS = 60  # enough to tell how much room the call stack needs
ENDLESS = 1e300  # JSON has no infinity


class Side:
    """One trace in the explorer. In a comparison, `rival` is the other one."""

    def __init__(self, trace: Trace, name: str | None = None, rival: Trace | None = None) -> None:
        self.trace, self.tree, self.name = trace, trace._tree, name or title(trace)
        self.rival = None if rival is None else rival._tree
        self._both = None if rival is None else TracePair(trace, rival)
        self._moments = Moments(self.tree)
        self._samples = Samples(self.tree, self._moments) if self.tree.samples else None
        self._calls: dict[tuple[int, int | None], Json] = {}
        # In our own depth-first searches, a call's variables change only with its best move.
        self._steady = bool(self.tree.reached(0)) and not self.tree.watched
        self._windowed = has_window(self.tree)
        self._flawed_steps = [finding.step for finding in self.tree.findings]
        self._flawed_places = sorted(self.tree.outline.index(f.node) for f in self.tree.findings)
        root = self.tree.position(0)
        # A small hand-made Tree is in view from the start, as it would be on a blackboard.
        self.given = len(trace) <= WHOLE_NODES and isinstance(root, Tree) and is_small(root)
        self.whole = self.given or (len(trace) <= WHOLE_NODES and self._leaves() <= WHOLE_LEAVES)

    def header(self) -> Json:
        trace, tree = self.trace, self.tree
        whole_map = overview(tree, MAP_COLUMNS)
        return {
            "name": self.name, "nodes": len(trace), "steps": trace.steps, "whole": self.whole,
            "given": self.given, "message": trace.message, "findings": len(self._flawed_steps),
            "failed": bool(trace.error or trace.truncated), "negamax": tree.negamax,
            "levels": max(whole_map.levels, self._given_levels()), "map": whole_map._asdict(),
            "saved": self.rival and saving_texts(len(trace), self.rival.size(0), noun(tree)),
            "skipped": skipped_word(tree), "board": self._moments.size(),
            "windowed": self._windowed, "scale": self._scale(), "widestBound": self._widest_bound(),
            "sources": list(map(_source, tree.sources)),
            "root": self._summary(0, 0), "neutral": tree.neutral, "noFindings": no_findings(trace),
            "noun": noun(tree), "samples": self._samples and self._samples.header(),
            "watched": tree.watched,
        } | self._stack_size(whole_map.levels)  # fmt: skip

    def step(self, step: int) -> Json:
        tree, node = self.tree, self.tree.node_at(step)
        running = tree.running_line(step)
        record: Json = {
            "step": step, "node": node, "open": self._open_nodes(step), "jumps": self.jumps(step),
            "reached": tree.reached(step), "sentence": tree.sentence(step),
            "source": running and running.source, "line": running and running.line,
        } | self._call(node, step)  # fmt: skip
        if "window" in record:
            value = record["value"] = self._value(step)
            if value and 0 <= tree.cut_at(node) <= step:  # some code tests v ≤ α, and leaves β
                (_, alpha), (_, beta) = record["window"]
                record["closed"] = record["closed"] or not alpha < value[1] < beta
        if self._flawed_steps:
            record["findings"] = self._findings_at(step)
        if asked := questions_at(tree, step):
            record["questions"] = {each.kind: self.question(each) for each in asked}
        if self._samples:
            record |= self._samples.step(step)
        elif step == tree.left_at(node):
            record["returning"] = True
        elif step == tree.cut_at(node):
            record["setter"] = self._cut(node)["setter"]
        elif step > tree.entered_at(node) + 1:
            record["changed"] = [name for name, _ in tree.changed_variables(step)]
            windows = (tree.window(node, each) for each in (step - 1, step))
            record["moved"] = [bool(old != new) for old, new in zip(*windows, strict=True)]
        return record

    def node(self, node: int) -> Json:
        """The node's position and children, with the steps at which things happen to them."""
        tree = self.tree
        record = {"enteredAt": tree.entered_at(node)} | self._moments.draw(node)
        if node:
            record["waiting"] = self._call(tree.parent(node), tree.entered_at(node))
        twin = self._both.twin(node) if self._both else None
        if tree.reason(node) and (twin is None or not self.rival or self.rival.reason(twin)):
            return record  # most nodes are leaves, and have no more to say
        visited = list(tree.children(node))
        matches = self._both.twins(node) if self._both else {}
        record |= {
            "children": [self._summary(child, matches.get(child)) for child in visited]
            + self._unvisited(node, visited, twin, set(matches.values())),
            "listedAt": tree.entered_at(node) + 1 if self._lists(node) else None,
            "bests": [
                {"step": step, "child": child, "label": tree.label(node, step)}
                for step, child in tree.bests(node)
            ],
        }  # fmt: skip
        if (not node or self._lists(node)) and (ignored := not_considered(tree, node)):
            record["ignored"] = {"count": ignored, "why": _why_not_considered(ignored)}
        if tree.cut_at(node) != NEVER:
            record["cut"] = self._cut(node)
        return record

    def _lists(self, node: int) -> bool:
        """Are its untried moves drawn? They would crowd out the tree that sampling grows."""
        return bool(self.tree.listed(node)) and (self.given or not self.tree.samples)

    def jumps(self, step: int) -> dict[str, int]:
        """The step that each control leads to. After the last finding comes the first again."""
        jumps, flawed = self.tree.jumps(step), self._flawed_steps
        jumps |= {"back": step - 1} if step else {}
        jumps |= {"into": step + 1} if step + 1 < self.tree.steps else {}
        if flawed:
            jumps["finding"] = flawed[bisect_right(flawed, step) % len(flawed)]
        return jumps

    def _findings_at(self, step: int) -> list[Json]:
        steps = self._flawed_steps
        found = self.tree.findings[bisect_left(steps, step) : bisect_right(steps, step)]
        return [{"line": finding.line, "sentence": finding.sentence} for finding in found]

    def question(self, question: Question) -> Json:
        tree = self.tree
        if self._samples:
            return question._asdict() | {"table": self._samples.table(question.reveal)}
        value = score_for(tree, tree.node_at(question.step), tree.view(question.node))
        return question._asdict() | {"value": _point(value)}

    def _open_nodes(self, step: int) -> list[int]:
        """The path to the current node; when the search is over, the principal variation."""
        line = self.tree.lineage(self.tree.node_at(step))
        while step == self.tree.left_at(0) and (best := self.tree.best_child(line[-1])) is not None:
            line.append(best)
        return line

    def _call(self, node: int, step: int) -> Json:
        """A node's part of the stack, and its window, at its own step or as it calls a child."""
        state = node, self.tree.best_child(node, step) if self._steady else step
        if state not in self._calls:
            if len(self._calls) > 1000:
                self._calls.clear()
            self._calls[state] = self._new_call(node, step)
        return self._calls[state]

    def _new_call(self, node: int, step: int) -> Json:
        call: Json = {"frames": self.tree.frames(node, step)}
        alpha, beta = self.tree.window(node, step) if self._windowed else (None, None)
        if alpha is None or beta is None:
            return call
        closed = bool(alpha > beta if self.tree.cutoff == ">" else alpha >= beta)
        return call | {"window": [_point(alpha), _point(beta)], "closed": closed}

    def _value(self, step: int) -> tuple[str, float] | None:
        """The number that this step holds up against the window."""
        tree, node = self.tree, self.tree.node_at(step)
        if 0 <= tree.valued_at(node) <= step:
            return _point(tree.score(node))
        best = tree.best_child(node, step)
        if best == tree.best_child(node, step - 1) and step != tree.cut_at(node):
            return None
        return None if best is None else _point(score_for(tree, best, tree.view(node)))

    def _summary(self, node: int, twin: int | None) -> Json:
        tree, reason, valued = self.tree, shown_reason(self.tree, node), self.tree.valued_at(node)
        below = 0 if reason else tree.size(node) - 1
        summary = {
            "id": node, "move": shorten(tree.move_name(node), LONGEST_MOVE) if node else "",
            "player": tree.player(node), "role": tree.role(node), "reason": reason,
            "leaf": bool(reason), "below": below, "label": self._short(tree.label(node)),
            "enteredAt": tree.entered_at(node), "valuedAt": None if valued == NEVER else valued,
            "at": self._moments.dot(tree.move(node)),
        }  # fmt: skip
        if self._samples:
            summary["counts"] = self._samples.counts(node)
        elif below:
            held = (score_for(tree, best, tree.view(node)) for _, best in tree.bests(node))
            texts = (value_text(number) for number in held if number is not None)
            summary["widest"] = self._short(max(texts, key=len, default=""))
        if tree.is_call_tree:
            summary |= {"call": tree.name(node), "move": ""}
        elif name := tree.name(node):
            summary["name"] = shorten(name, 12)
        if chance := chance_text(tree.probability(node)):
            summary["chance"] = chance
        if (place := tree.outline.index(node)) != node:
            summary["place"] = place
        first = bisect_left(self._flawed_places, place)
        for flawed in self._flawed_places[first : first + 1]:
            if flawed <= place + below:
                summary["finding"] = "here" if flawed == place else "below"
        if self.given and isinstance(position := tree.position(node), Tree):
            ahead = summary["ahead"] = branch(tree, position)
            summary |= {"given": ahead["given"]} if position.is_over else {}
        return summary | self._in_rival(node, twin) if self.rival else summary

    def _unvisited(
        self, node: int, visited: list[int], twin: int | None, matched: set[int]
    ) -> list[Json]:
        """The moves that were not tried, then those that only the rival tried."""
        tree, rival, position = self.tree, self.rival, self.tree.position(node)
        moves = dict(zip(untried_names(tree, node), untried(tree, node), strict=False))
        moves = moves if self._lists(node) else {}
        by_hand = self.given and isinstance(position, Tree)
        if by_hand and tree.listed(node) is None and (visited or tree.samples):
            tried = [tree.move(child) for child in visited]
            moves = {move_name(position, m): m for m in position.legal_moves() if m not in tried}
        rest = {name: {"listed": True, "at": self._moments.dot(m)} for name, m in moves.items()}
        for name, move in moves.items() if by_hand else ():
            rest[name] |= branch(tree, position.play(move), position, move)
        if not rest and tree.cut_at(node) != NEVER:
            rest["the rest"] = {"listed": True}
        for theirs in rival.children(twin) if rival and twin is not None else ():
            if rival and theirs not in matched:
                name = rival.move_name(theirs)
                rest[name] = rest.get(name, {}) | self._in_rival(None, theirs)
        return [
            {"id": None, "move": shorten(name, LONGEST_MOVE)} | more for name, more in rest.items()
        ]

    def _in_rival(self, node: int | None, twin: int | None) -> Json:
        if twin is None or self._both is None:
            return {"alone": True}
        label = self._short(self._both.label(node, twin))
        return {"rival": {"label": label, "step": arrival(self._both.other, twin)}}

    def _short(self, label: str) -> str:
        """A plain recursion's results are its point, however long."""
        return label if self.tree.neutral else shorten(label, 16)

    def _cut(self, node: int) -> Json:
        why, setter = self.tree.why_cut(node)
        path = [] if setter is None else self.tree.lineage(setter)
        return {"step": self.tree.cut_at(node), "why": why, "setter": path}

    def _leaves(self) -> int:
        tree, nodes = self.tree, range(len(self.trace))
        untried = (len(untried_names(tree, node)) for node in nodes if self._lists(node))
        return sum(not tree.has_children(node) for node in nodes) + sum(untried)

    def _given_levels(self) -> int:
        return int(branch(self.tree, self.tree.position(0))["levels"]) if self.given else 0

    def _scale(self) -> list[float] | None:
        """A small search has one number line for all its steps."""
        if not (self._windowed and self.whole):
            return None
        return [number for _, number in self._scores()]

    def _widest_bound(self) -> str:
        """A small tree leaves this much room beside each node for its α and β."""
        return max(["+∞", *(text for text, _ in self._scores())], key=len)

    def _scores(self) -> list[tuple[str, float]]:
        """Every number that α or β could come to hold, in a small search."""
        nodes = range(len(self.trace)) if self._windowed and self.whole else ()
        scores = [score for score in map(self.tree.score, nodes) if score is not None]
        scores += [-score for score in scores if self.tree.negamax]
        return list(filter(None, map(_point, scores)))

    def _stack_size(self, levels: int) -> Json:
        """How many frames the stack will have, and about how many letters in each."""
        steps = range(min(self.trace.steps, SAMPLE_STEPS))
        stacks = [self.tree.frames(self.tree.node_at(step), step) for step in steps]
        frames = [frame for stack in stacks for frame in stack]
        lengths = (sum(len(name) + len(text) + 2 for name, text in f.variables) for f in frames)
        wrappers = max(map(len, stacks)) - 1
        named = len(self.tree.sources) > 1 and max(len(source.name) for source in self.tree.sources)
        return {
            "frames": levels + 1 + wrappers,
            "frameLetters": 20
            + named
            + len(self.tree.name(0)) * self.tree.is_call_tree
            + max(lengths, default=0),
        }


def arrival(tree: SearchTree, node: int) -> int:
    """The step that shows a node best: when its value is known, if it ever is."""
    return tree.entered_at(node) if tree.valued_at(node) == NEVER else tree.valued_at(node)


def _why_not_considered(count: int) -> str:
    return (
        f"{counted(count, 'legal move').capitalize()} never made the list of moves to try. "
        "Unlike a cutoff, leaving moves out can change the value."
    )


def _source(source: Source) -> Json:
    return {"first_line": source.first_line, "lines": [line.expandtabs(4) for line in source.lines]}


def _point(number: Any) -> tuple[str, float] | None:
    """A place on the number line."""
    if number is None:
        return None
    return shorten(value_text(number), 12), float(max(-ENDLESS, min(number, ENDLESS)))
