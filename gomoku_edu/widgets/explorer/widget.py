"""`explore` and `compare`: stepping through recorded searches."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import traitlets

from gomoku_edu.drawing.picture import Picture
from gomoku_edu.drawing.trees.so_far import draw_so_far
from gomoku_edu.drawing.trees.tree import draw_tree
from gomoku_edu.files import FilePath, write_new
from gomoku_edu.tracing.compare import TracePair
from gomoku_edu.tracing.node import Node
from gomoku_edu.tracing.trace import Trace, check_step, check_trace
from gomoku_edu.widgets.common.assets import script, styles
from gomoku_edu.widgets.common.live import View
from gomoku_edu.widgets.explorer import questions, standalone
from gomoku_edu.widgets.explorer.data import Json, Side
from gomoku_edu.widgets.explorer.options import checked_panes, checked_predict, step_for


def explore(
    trace: Trace | Any,
    *,
    at: Any = None,
    large: bool = False,
    predict: bool | str = False,
    hide: Iterable[str] = (),
) -> "Explorer":
    """Step through a search: its tree, board, call stack and source, with a sentence a step.

    trace: a Trace, or the Report of a check.
    at: where to start: a step's number, a Node, or the moves to one, such as "e6 d4".
    large: larger text and pictures, for a projector.
    predict: stop before each outcome and ask for it; or only for "cutoffs", "returns" or, in
        a Monte Carlo search, "selections". Nothing that is shown tells how the search goes on.
    hide: panes to leave out, from "tree", "board", "source", "stack", "map" and "window".

    >>> from gomoku_edu import Tree, alphabeta, trace
    >>> explorer = explore(trace(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])))
    >>> explorer.next_cutoff()
    >>> explorer.sentence
    "O can hold X to 2 here, and X already has 3 elsewhere, so O's other two moves cannot matter."
    """
    if not isinstance(trace, Trace) and hasattr(trace, "passed"):
        opened: Explorer = trace.explore()
        if opened is None:  # it has said that it holds no search
            return opened
        opened._header = opened._header | {"large": bool(large)}
        opened.predict, opened.hide = predict, hide
        opened.go_to(opened.step if at is None else at)
        return opened
    check_trace(trace, "explore")
    if at is None:
        at = -1 if trace.error else 0
    return Explorer([Side(trace)], [step_for(trace, at)], None, large, predict=predict, hide=hide)


def compare(
    one: Trace,
    other: Trace,
    *,
    names: tuple[str, str] | None = None,
    large: bool = False,
    predict: bool | str = False,
    hide: Iterable[str] = (),
) -> "Explorer":
    """Two searches of one position in one explorer, opened at the first step where they part.

    names: what to call the two. The other options are `explore`'s. With `predict`, both
    open at their start, since where they part is an answer.

    >>> from gomoku_edu import Tree, alphabeta, minimax, trace
    >>> tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> compare(trace(minimax, tree), trace(alphabeta, tree)).difference
    'After a2, minimax tries c2, but alphabeta returns.'
    """
    both = TracePair(one, other, names)
    difference, (first, second) = both.difference, both.names
    comparison = {
        "text": both.text,
        "steps": difference and difference.steps,
        "shared": both.shared(),
    }
    sides = [Side(one, first, other), Side(other, second, one)]
    steps = list(difference.steps) if difference else [one.steps - 1, other.steps - 1]
    steps = [0, 0] if predict else steps
    return Explorer(sides, steps, comparison, large, predict=predict, hide=hide)


class Explorer(View):
    """What `explore` and `compare` return. Each control has a method, so a cell can drive it."""

    _esm = script(*standalone.SCRIPTS)
    _css = styles(*standalone.STYLES)
    _header = traitlets.Dict().tag(sync=True)
    _frame = traitlets.Dict().tag(sync=True)
    _folds = traitlets.Dict().tag(sync=True)  # "side:node" to whether the user unfolded it
    playing = traitlets.Bool(False).tag(sync=True)
    speed = traitlets.Float(1.0, min=0.1, max=50).tag(sync=True)  # steps a second
    predict = traitlets.Any(False).tag(sync=True)
    hide = traitlets.Any(()).tag(sync=True)  # the names of panes
    enlarge = traitlets.Any(None).tag(sync=True)  # the pane that has all the room
    height = traitlets.Int(0, min=0).tag(sync=True)  # in pixels; 0 fits the screen

    def __init__(
        self, sides: list[Side], steps: list[int], comparison: Json | None, large: bool, **view: Any
    ) -> None:
        self._sides, self._side, self._steps = sides, 0, steps
        self._sent: set[tuple[int, int]] = set()
        self._count = 0
        self._answer: questions.Question | None = None  # the one that was just revealed
        headers = [side.header() for side in sides]
        header = {"sides": headers, "comparison": comparison, "large": bool(large)}
        view = {"predict": checked_predict(view["predict"]), "hide": checked_panes(view["hide"])}
        super().__init__(_header=header, _frame=self._new_frame(), **view)
        self.on_msg(self._receive)

    @property
    def trace(self) -> Trace:
        return self._sides[self._side].trace

    @property
    def step(self) -> int:
        """The number of the step that is shown. Set it to go there."""
        return self._steps[self._side]

    @step.setter
    def step(self, step: int) -> None:
        self._show(check_step(self.trace._tree, step))

    @property
    def iteration(self) -> int:
        """In a Monte Carlo search, the one that is shown, from 1. Set it to go to its start."""
        return self.trace._tree.iteration_at(self.step)

    @iteration.setter
    def iteration(self, number: int) -> None:
        starts = self.trace._tree.iteration_starts
        if type(number) is not int or not 1 <= number <= len(starts):
            known = f"iterations 1 to {len(starts):,}" if starts else "none: only mcts has them"
            raise ValueError(f"There is no iteration {number!r:.40}. This search has {known}.")
        self._show(starts[number - 1])

    @property
    def node(self) -> Node:
        return Node(self.trace._tree, self.trace._tree.node_at(self.step))

    @property
    def sentence(self) -> str:
        """What is said about this step. In predict mode, that may be a question or its answer."""
        if self._answer:
            return self._answer.reason
        return self.question or self.trace._tree.sentence(self.step)

    @property
    def question(self) -> str | None:
        """In predict mode, the question that waits for its answer."""
        asked = None if self._answer else self._question_here()
        return asked.text if asked else None

    @property
    def difference(self) -> str | None:
        """In a comparison, where the two searches first part."""
        comparison = self._header["comparison"]
        return str(comparison["text"]) if comparison else None

    def step_into(self) -> None:
        """Take the next step, following a call down. At a question, reveal the answer."""
        if self.question:
            self.reveal()
        elif not self._ask_here():
            self._jump("into")

    def step_over(self) -> None:
        """Take the next step. If it is a call, go on until that returns.

        In a Monte Carlo search, take the next phase.
        """
        self._jump("over")

    def step_out(self) -> None:
        """Go on until the current call returns, or to the end of an iteration."""
        self._jump("out")

    def step_back(self) -> None:
        self._jump("back")

    def next_cutoff(self) -> None:
        self._jump("cutoff")

    def next_best(self) -> None:
        """Go to the next step at which some call finds a new best move."""
        self._jump("best")

    def next_finding(self) -> None:
        """Go to the next of `trace.findings`, or from the last to the first."""
        self._jump("finding")

    def next_question(self) -> None:
        """Go to the next question, in predict mode."""
        self.predict = self.predict or True
        if not self._ask_here():
            self.step = questions.next_question(self.trace._tree, self.step, self.predict)

    def reveal(self) -> None:
        """Show the answer to the question, and its reason."""
        if asked := self._question_here():
            self._show(asked.reveal, asked)

    def go_to(self, place: Any) -> None:
        """Go to a step's number (−1 is the last), or to where a node gets its value."""
        self.step = step_for(self.trace, place)

    def go_into(self, moves: Any) -> None:
        """Go to the first step of a Node, or of the node after a move or some moves."""
        one_move = not isinstance(moves, str | list | Node) and (
            not isinstance(moves, tuple) or moves in [n.move for n in self.trace.root.children]
        )
        node = self.trace.node([moves] if one_move else moves)
        self.step = self.trace._tree.entered_at(node._index)

    def switch(self) -> None:
        """In a comparison, step through the other search."""
        self._side = (self._side + 1) % len(self._sides)
        self._show(self.step)

    def unfold(self, node: Any) -> None:
        """Keep this node's children in view."""
        line = self.trace._tree.lineage(self.trace.node(node)._index)
        self._folds = self._folds | {f"{self._side}:{each}": True for each in line}

    def fold(self, node: Any) -> None:
        """Keep this node's children out of view."""
        self._folds = self._folds | {f"{self._side}:{self.trace.node(node)._index}": False}

    def why_pruned(self, node: Any) -> str:
        """Why some of this node's moves were skipped."""
        found = self.trace.node(node)
        if found._tree.cut_at(found._index) < 0:
            return "Every move that was listed here was tried."
        return found._tree.why_cut(found._index)[0]

    def picture(self) -> Picture:
        """This step as a still picture. In a comparison, it marks how the other search differs.

        In predict mode it has the question, and nothing of what is still to come.
        """
        if self.predict:
            asked = None if self._answer else self._question_here()
            secret = asked.node if asked and asked.kind == "returns" else None
            return draw_so_far(self.trace, self.step, self.sentence, secret)
        if len(self._sides) == 1:
            return draw_tree(self.trace, step=self.step)
        own, rival = self._sides[self._side], self._sides[1 - self._side]
        return draw_tree(
            own.trace, step=self.step, against=rival.trace, names=(own.name, rival.name)
        )

    def to_html(self, *, max_nodes: int = standalone.MOST_NODES) -> str:
        """One web page that steps with no kernel and no network."""
        return standalone.page(self._sides, self._start(), max_nodes)

    def save_html(
        self, path: FilePath, *, overwrite: bool = False, max_nodes: int = standalone.MOST_NODES
    ) -> Path:
        """Write `to_html()` to a file."""
        return write_new(path, self.to_html(max_nodes=max_nodes), overwrite=overwrite)

    @traitlets.validate("predict", "hide", "enlarge")
    def _check_view(self, proposal: Any) -> Any:
        name, value = proposal["trait"].name, proposal["value"]
        if name == "enlarge":
            return None if value is None else checked_panes([value])[0]
        return checked_predict(value) if name == "predict" else checked_panes(value)

    def _start(self) -> Json:
        """How a saved page opens: as this explorer is now."""
        names = ("_folds", "speed", "predict", "hide", "enlarge")
        state = {name: getattr(self, name) for name in names}
        state["_header"] = self._header | {"saved": True}
        return {"state": state, "side": self._side, "steps": self._steps}

    def _question_here(self) -> questions.Question | None:
        return questions.question_at(self.trace._tree, self.step, self.predict)

    def _ask_here(self) -> bool:
        """An answer may have led to a step that has a question of its own. If so, ask that."""
        unasked = self._answer and self._answer.step != self.step and self._question_here()
        if unasked:
            self._show(self.step)
        return bool(unasked)

    def _jump(self, control: str) -> None:
        self.step = self._sides[self._side].jumps(self.step).get(control, self.step)

    def _show(self, step: int, answer: questions.Question | None = None) -> None:
        self._steps[self._side], self._answer = step, answer
        self._frame = self._new_frame()

    def _new_frame(self) -> Json:
        """The step, and the nodes on its path that the page does not have yet."""
        side = self._sides[self._side]
        record = side.step(self.step)
        needed = range(len(side.trace)) if side.whole else record["open"]
        nodes = {str(n): side.node(n) for n in needed if (self._side, n) not in self._sent}
        self._sent.update((self._side, node) for node in needed)
        self._count += 1  # so that every request gets an answer, even the same one
        answer = self._answer and side.question(self._answer)
        return record | {"side": self._side, "nodes": nodes, "count": self._count, "answer": answer}

    def _receive(self, widget: Any, message: Json, buffers: Any) -> None:
        try:
            self._obey(message)
        except Exception as error:  # a user's own game may fail, and the cell would not show it
            self.send({"error": f"{type(error).__name__}: {error}"})

    def _obey(self, message: Json) -> None:
        if "want" in message:
            side = self._sides[message["side"]]
            nodes = {str(node): side.node(node) for node in message["want"]}
            self.send({"side": message["side"], "nodes": nodes})
        elif control := message.get("control"):
            special = {"reveal": self.reveal, "question": self.next_question}
            special.get(control, lambda: self._jump(control))()
        else:
            self._side = message["side"]
            if "place" in message:  # a click on the map
                line = self.trace._tree.lineage(self.trace._tree.outline[message["place"]])
                self.step = self.trace._tree.entered_at(line[: message["level"] + 1][-1])
            else:
                self.step = self.step if message.get("step") is None else message["step"]

    def _still(self) -> str | None:
        try:
            as_it_is = self.step or self.predict or len(self._sides) > 1
            return (self.picture() if as_it_is else draw_tree(self.trace, depth=4)).svg
        except RuntimeError:  # no Graphviz, which the live widget does not need
            return None

    def _repr_mimebundle_(self, **options: Any) -> Json:
        """While exporting, a page that steps by itself."""
        if os.environ.get("GOMOKU_EDU_EXPORT") and standalone.fits(self._sides):
            page = standalone.page(self._sides, self._start(), standalone.MOST_NODES, quietly=True)
            return {"text/plain": repr(self), "text/html": standalone.embedded(page)}
        self._sent.clear()  # a new view has no nodes, and a busy kernel could not send them
        self._show(self.step, self._answer)
        return super()._repr_mimebundle_(**options)

    def __repr__(self) -> str:
        return f"<Explorer at step {self.step} of {self._sides[self._side].name}: {self.sentence}>"
