"""What the explorer's page is told about a Monte Carlo search, besides what any search has."""

from functools import lru_cache
from typing import Any

from gomoku_edu.drawing.canvas import shorten
from gomoku_edu.drawing.moment import Moments
from gomoku_edu.drawing.trees.items import edge_thickness
from gomoku_edu.tracing.moves import place_text
from gomoku_edu.tracing.scores import counted, leading, ucb_sum, wins_number, wins_text
from gomoku_edu.tracing.search_tree import SearchTree
from gomoku_edu.widgets.explorer.branches import LONGEST_MOVE

Json = dict[str, Any]
MOST_ROWS = 9


class Samples:
    """The records of one search. Several steps in a row share a table or a playout."""

    def __init__(self, tree: SearchTree, moments: Moments) -> None:
        self.tree, self._moments = tree, moments
        self._most_visits = tree.count(tree.best_child(0) or 0)[0]
        self.table, self._playout = lru_cache(8)(self._table), lru_cache(1)(self._draw_playout)

    def header(self) -> Json:
        starts = list(self.tree.iteration_starts)
        widest = max(len(list(self.tree.children(node))) for node in self.tree.outline)
        return {"starts": starts, "rows": min(widest, MOST_ROWS)}

    def counts(self, node: int) -> Json:
        """A node's label and the thickness of its edge, from each step at which they change."""
        history = self.tree.history(node)
        labels = [wins_text(visits, wins) for _, visits, wins in history]
        return {
            "steps": [step for step, _, _ in history], "labels": labels,
            "widths": [edge_thickness(visits, self._most_visits) for _, visits, _ in history],
            "longest": max(labels, key=len, default="0/0"),
        }  # fmt: skip

    def step(self, step: int) -> Json:
        tree, phase, node = self.tree, self.tree.phase(step), self.tree.node_at(step)
        record: Json = {"iteration": tree.iteration_at(step), "phase": phase}
        record["table"] = self.table(self._latest_selection(step))
        if phase in ("simulate", "back up") and not tree.reason(node):
            record["playout"] = self._playout(step - (phase == "back up"))
        if phase == "back up":
            record["gains"] = [self._gain(each, step) for each in tree.lineage(node)]
        return record

    def _latest_selection(self, step: int) -> int:
        """The table stays as it was until the iteration ends."""
        while self.tree.phase(step) not in ("start", "select", "choose"):
            step -= 1
        return step

    def _gain(self, node: int, step: int) -> str:
        before, after = (self.tree.count(node, each)[1] for each in (step - 1, step))
        return f"{'−' if after < before else '+'}{wins_number(abs(after - before))}"

    def _draw_playout(self, step: int) -> Json:
        playout = self.tree.playout(step)
        assert playout is not None
        drawn = self._moments.playout(self.tree.node_at(step), playout)
        return drawn | {"caption": f"A playout of {counted(playout.length, 'move')}"}

    def _table(self, step: int) -> Json:
        """The children that this step selects among, or else the root's."""
        tree, phase = self.tree, self.tree.phase(step)
        chosen = tree.node_at(step) if phase == "select" else None
        node = 0 if chosen is None else tree.parent(chosen)
        title = place_text(tree, node)
        table: Json = {"title": title[0].upper() + title[1:], "rows": [], "chosen": chosen}
        if tree.role(node) == "chance":
            return table | {"rule": "Chance decides here, so UCB is not used.", "rest": ""}
        if phase == "choose":
            return table | self._final()
        choice = tree.selection(node, step)
        shown = leading(choice, MOST_ROWS, chosen)
        rule = f"UCB = wins/n + {choice.exploration:.3g} × √(ln {choice.visits} / n)"
        rest = f"{len(choice.terms) - len(shown)} more, none higher" * (shown != choice.terms)
        if choice.untried:
            rest = f"{counted(choice.untried, 'untried move').capitalize()} must come first"
        rows = [
            (terms.node, shorten(tree.move_name(terms.node), LONGEST_MOVE),
             tree.label(terms.node, step), round(terms.rate, 3), round(terms.bonus, 3),
             ucb_sum(terms))
            for terms in shown
        ]  # fmt: skip
        return table | {"rows": rows, "rule": rule * bool(rows), "rest": rest}

    def _final(self) -> Json:
        """The move is chosen by its visits alone."""
        tree, children = self.tree, list(self.tree.children(0))
        top = sorted(children, key=tree.count, reverse=True)[:MOST_ROWS]
        rows = [
            (child, shorten(tree.move_name(child), LONGEST_MOVE), tree.label(child),
             tree.count(child)[0], 0, f"{tree.count(child)[0]:,} visits, {tree.value(child):.0%}")
            for child in children if child in top
        ]  # fmt: skip
        rest = f"{len(children) - len(top)} more" * (len(children) > len(top))
        rule = "The most visited move is played" * bool(rows)
        return {"rows": rows, "chosen": tree.best_child(0), "rule": rule, "rest": rest}
