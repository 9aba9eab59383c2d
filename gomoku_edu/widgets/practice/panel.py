"""Minimax and alpha-beta by hand, on a tree that marks itself."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from html import escape
from typing import Any

import ipywidgets
import traitlets

from gomoku_edu.drawing.picture import Picture
from gomoku_edu.drawing.trees.worksheet import (
    PROJECTOR,
    SCREEN,
    Levels,
    Text,
    TreeLayout,
    Words,
    chosen,
    draw_page,
    draw_sheet,
    is_cut,
    task_text,
)
from gomoku_edu.labs.marking import Marking, mark
from gomoku_edu.labs.narration import Writing, steps, who
from gomoku_edu.labs.puzzles import MOST_NEW_TREES, later_tree, own_tree, random_tree
from gomoku_edu.labs.solution import Solution
from gomoku_edu.search.tree import Tree
from gomoku_edu.widgets.common.assets import script, styles
from gomoku_edu.widgets.common.controls import LabPanel, step_number
from gomoku_edu.widgets.common.live import View
from gomoku_edu.widgets.common.panel import row, show

Seed = int | str | tuple[int | str, int]
_PRINT_HEAD = (
    "<!doctype html><meta charset='utf-8'><title>Worksheet</title><style>"
    "@page{size:landscape;margin:12mm}body{margin:0}"
    "svg{display:block;width:100%;height:175mm}svg+svg{break-before:page}</style>"
)


def practice(
    tree: Tree | list[Any] | None = None,
    *,
    seed: Seed = 1,
    depth: int = 3,
    branching: int | None = None,
    pruning: bool = True,
    cutoff: str = ">=",
    title: Text = True,
    question: Text = True,
    legend: Text = True,
    levels: Levels = True,
    large: bool = False,
) -> "Practice":
    """Fill in a tree's values and mark its pruned branches, then have your work checked.

    tree: your own Tree. Without one, `seed` picks a random tree of `depth` plies, in which
        each node has `branching` children (by default, a mixture).
    pruning: False asks for plain minimax. A tree with a Chance in it asks for expectimax.
    cutoff: ">=" prunes when α ≥ β, as `alphabeta` does; ">" only when α > β.
    title, question, legend: your own words for the printed sheet, or False for none.
    levels: a name for each level (["Pacman", "Ghost"]) or role ({"MAX": "Pacman"}), or False.
    large: larger text and pictures, for a projector.

    >>> sheet = practice(Tree([[3, 12], [2, 4]]))
    >>> sheet.fill(B=3, C="<= 2", A=3)
    >>> sheet.check().mistake
    'c2'
    >>> sheet.prune("c2")
    >>> print(sheet.check())
    All correct! The value is 3, and MAX plays a1. Alpha-beta looks at 3 of the 4 leaves, and
    prunes c2.
    """
    recipe = (seed, depth, branching) if tree is None else None
    solution = Solution(_seeded_tree(*recipe) if recipe else own_tree(tree), pruning, cutoff)
    return Practice(solution, recipe, Words(title, question, legend, levels), large)


def _seeded_tree(seed: Seed, depth: int, branching: int | None) -> Tree:
    """The seed (7, 2) gives the second new tree after that of the seed 7."""
    if isinstance(seed, tuple) and len(seed) == 2:
        return later_tree(*seed, depth, branching)
    return random_tree(seed, depth, branching)


class _SheetView(View):
    _esm = script("practice/practice.js")
    _css = styles("common/labs.css", "practice/practice.css")
    fields: Any = traitlets.List().tag(sync=True)
    state = traitlets.Dict().tag(sync=True)


class Practice(LabPanel):
    """What `practice` returns. Each button has a method, so a cell can drive it too."""

    def __init__(
        self,
        solution: Solution,
        recipe: tuple[Seed, int, int | None] | None,
        words: Words,
        large: bool,
    ) -> None:
        super().__init__(large=large)
        self._recipe, self._words = recipe, words
        self._sizes = PROJECTOR if large else SCREEN
        self._answers: dict[str, str] = {}
        self._pruned: set[str] = set()
        self._sheet = _SheetView()
        self._sheet.on_msg(self._guard(lambda _, message, buffers: self._receive(message)))
        self._task, self._says = ipywidgets.HTML(), ipywidgets.HTML()
        self._build(solution.pruning)
        self._begin(solution)

    def _build(self, pruning: bool) -> None:
        rules = {"α ≥ β": ">=", "α > β": ">"}
        self._rule = self._choice("Prune when", rules, lambda rule: self.set(cutoff=rule))
        check = self._button("Check", self.check)
        check.button_style = "primary"
        new = self._button("New tree", self.new_tree)
        self._working = row(
            check, self._button("Watch the solution", self._watch),
            self._button("Clear", self.clear), new,
            self._button("Print", self._print, "Print the worksheet and its answer key"),
        )  # fmt: skip
        self._slider, stepper = self._stepper("Step", self.show_solution)
        self._slider.layout.width = "200px"
        self._next = stepper.children[1]
        self._watching = row(
            stepper, self._button("End", self.show_solution),
            self._button("Return to my answers", self._return),
        )  # fmt: skip
        show(new, self._recipe is not None)
        show(self._rule, pruning)
        controls = row(self._working, self._watching, self._rule)
        self.add_class("ge-practice")
        self.children = [self._task, self._sheet, controls, self._says, self._problem]

    # For cells

    @property
    def tree(self) -> Tree:
        return self._solution.tree

    def fill(self, answers: Mapping[str, object] | None = None, /, **more: object) -> None:
        """Write in the nodes' boxes: `fill(B=3, C="<= 2")`. None rubs a value out."""
        with self._lock:
            given, known = {**(answers or {}), **more}, self._solution.nodes
            nodes = [_named(known, name, "node", known) for name in given]
            for name, answer in zip(nodes, given.values(), strict=True):
                self._answers[name] = "" if answer is None else str(answer)
            self.hide_solution()

    def prune(self, *branches: str | list[str], pruned: bool = True) -> None:
        """Mark branches as pruned: `prune("c2", "c3")`. With `pruned=False`, unmark them."""
        with self._lock:
            names = {name for each in branches for name in self._branches_in(each)}
            self._pruned = self._pruned | names if pruned else self._pruned - names
            self.hide_solution()

    def check(self) -> Marking:
        """Explain the first mistake. The marking has `.passed` and `.mistake`."""
        with self._lock:
            marking = mark(self._solution, self._answers, self._pruned)
            self._show(marking=marking)
            return marking

    def show_solution(self, step: int = -1) -> None:
        """Show a step of the solution: 0 is the start, and -1 the end. Your answers are kept."""
        with self._lock:
            self._show(step=step_number(step, len(self._steps) - 1))

    def hide_solution(self) -> None:
        with self._lock:
            self._show()

    def clear(self) -> None:
        """Rub out every value and mark."""
        with self._lock:
            self._answers, self._pruned = {}, set()
            self._show()

    def set(self, *, cutoff: str) -> None:
        """Change the cutoff rule, to ">=" or ">". Your answers are kept."""
        with self._lock:
            watching = self._step is not None
            self._begin(Solution(self.tree, self._solution.pruning, cutoff))
            if watching:
                self.show_solution()

    def new_tree(self, seed: Seed | None = None) -> None:
        """Start again on the random tree with this seed, or on one with other answers."""
        with self._lock:
            last, depth, branching = self._recipe or (1, 3, None)
            if seed is None:
                first, number = last if isinstance(last, tuple) else (last, 0)
                seed = first, number % MOST_NEW_TREES + 1
            tree = _seeded_tree(seed, depth, branching)
            self._recipe, self._answers, self._pruned = (seed, depth, branching), {}, set()
            self._begin(Solution(tree, self._solution.pruning, self._solution.cutoff))

    def worksheet(self, **words: Any) -> Picture:
        """The empty exercise, to print. It takes `title`, `question`, `legend` and `levels`."""
        return Picture(draw_page(self._unnamed, replace(self._words, **words), "", solved=False))

    def answer_key(self, **words: Any) -> Picture:
        """The worksheet with its answers, and the seed that makes it again."""
        own = replace(self._words, **words)
        note = self._seed_text() if own.title else ""
        return Picture(draw_page(self._unnamed, own, note, solved=True))

    def picture(self) -> Picture:
        """The tree as it is now, with your answers or the step of the solution."""
        with self._lock:
            return Picture(draw_sheet(self._places, self._writing(self._answers)))

    # Behind the buttons

    def _branches_in(self, given: object) -> list[str]:
        """A branch by its name or its node's; or several, in a list or as "c2 c3"."""
        if isinstance(given, list | tuple | set | frozenset):
            return [name for each in given for name in self._branches_in(each)]
        tree, branch_to = self._solution.whole, self._solution.branch_to.items()
        known = {tree.name(node): branch for node, branch in branch_to if tree.name(node)}
        known |= {f"{tree.name(tree.parent(n))}.{tree.move_name(n)}": b for n, b in branch_to}
        known |= {branch: branch for _, branch in branch_to}
        is_one = str(given).lower() in map(str.lower, known)
        words = [str(given)] if is_one else re.findall(r"\w+(?:\.\w+)*", str(given))
        return [known[_named(known, word, "branch", self._solution.branches)] for word in words]

    def _receive(self, message: dict[str, Any]) -> None:
        if "fill" in message:
            self.fill(dict([message["fill"]]))
        elif "toggle" in message:
            self.prune(message["toggle"], pruned=message["toggle"] not in self._pruned)
        elif "check" in message:
            self.check()

    def _watch(self) -> None:
        self.show_solution(0)
        self._next.focus()  # the button that had the keyboard is now hidden

    def _return(self) -> None:
        self.hide_solution()
        self._working.children[0].focus()

    def _print(self) -> None:
        self._sheet.send({"print": _PRINT_HEAD + self.worksheet().svg + self.answer_key().svg})

    def _seed_text(self) -> str:
        return f"Random tree, seed {self._recipe[0]!r:.40}" if self._recipe else ""

    # Showing

    def _begin(self, solution: Solution) -> None:
        self._places = TreeLayout(solution, self._words.levels, self._sizes)
        self._unnamed, self._solution = solution, self._places.solution
        self._steps = steps(self._solution)
        how = " Click a branch to prune it." * solution.pruning
        title = escape(chosen(self._words.title, ""))
        task = escape(chosen(self._words.question, task_text(solution) + how))
        seed = f'<span class="ge-note">{escape(self._seed_text())}</span>'
        self._task.value = f"<b>{title}</b> {task} {seed}"
        with self._mirror(), self._sheet.hold_sync():
            self._rule.value, self._slider.max = solution.cutoff, len(self._steps) - 1
            self._sheet.fields = _fields(self._places)
            self._show()

    def _writing(self, labels: dict[str, str]) -> Writing:
        if self._step is not None:
            return self._steps[self._step]
        return Writing(labels=labels, pruned=frozenset(self._pruned), wrong=self._wrong)

    def _show(self, step: int | None = None, marking: Marking | None = None) -> None:
        self._step, self._wrong = step, (marking is not None and marking.mistake) or ""
        solution, writing, watching = self._solution, self._writing({}), step is not None
        tops = {name: solution.whole.parent(node) for name, node in solution.branches.items()}
        fields = (solution.nodes | tops).items()
        hidden = [name for name, node in fields if watching or is_cut(solution, node, writing)]
        self._sheet.state = {
            "svg": draw_sheet(self._places, writing).svg(), "answers": dict(self._answers),
            "size": [self._places.width, self._places.height], "pruned": sorted(self._pruned),
            "hidden": hidden, "wrong": self._wrong,
        }  # fmt: skip
        show(self._task, not watching)  # its room goes to the telling
        show(self._working, not watching)
        show(self._watching, watching)
        with self._mirror():
            self._slider.value = step or 0
        self._says.value = _says(writing.text, marking, solution.pruning)


def _says(telling: str, marking: Marking | None, pruning: bool) -> str:
    if telling:
        style, text = "ge-telling", escape(telling)
    elif marking is None:
        bounds = " Write a bound as <code>&lt;= 2</code> or <code>&gt;= 5</code>." * pruning
        style, text = "ge-note", f"Enter goes to the next box.{bounds} You can check at any time."
    elif marking.mistake:
        style, text = "ge-bad", f"<b>✗ First mistake:</b> {escape(marking.text)}"
    else:
        style, text = ("ge-good", "<b>✓</b> ") if marking.passed else ("", "")
        text += escape(marking.text)
    return f'<div class="ge-says {style}" role="status">{text}</div>'


def _fields(places: TreeLayout) -> list[dict[str, Any]]:
    """The boxes in the order in which they are filled, and then the branches."""
    solution, tree, fields = places.solution, places.tree, []

    def below(node: int) -> str:
        return tree.name(node) if tree.has_children(node) else f"leaf {tree.label(node)}"

    for name, node in solution.nodes.items():
        children = ", ".join(map(below, tree.children(node)))
        label = f"Value of {name}, a {who(tree, node)} node above {children}"
        fields.append({"tag": "input", "name": name, "label": label, "area": places.box(node)})
    for name, node in solution.branches.items() if solution.pruning else ():
        label = f"Prune {name}, to {below(node)}"
        fields.append({"tag": "button", "name": name, "label": label, "area": places.tag(node)})
    return fields


def _named(names: Collection[str], name: object, kind: str, choices: Iterable[str]) -> str:
    """Capitals matter only where two names differ in nothing else."""
    for known in (str(name), *names):
        if known in names and known.lower() == str(name).lower():
            return known
    raise ValueError(f"There is no {kind} {name!r:.40}. Choose from {', '.join(sorted(choices))}.")
