"""`draw_tree`: a picture of a search that is readable however large the search was."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import graphviz

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import shorten
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.drawing.trees.figure import TreeFigure
from gomoku_edu.drawing.trees.folding import Folding, focus_of
from gomoku_edu.drawing.trees.graph import labelled_graph
from gomoku_edu.drawing.trees.items import (
    LONGEST_NAME,
    MOST_NODES,
    USUAL_DEPTH,
    Item,
    Plan,
    TooManyItems,
    tree_item,
)
from gomoku_edu.drawing.trees.margins import MARGIN, Legend, Levels, Page, Paragraph, Title, Wording
from gomoku_edu.drawing.trees.nodes import MOST_NOTES
from gomoku_edu.search.tree import Tree
from gomoku_edu.tracing import trace as traces
from gomoku_edu.tracing.compare import TracePair
from gomoku_edu.tracing.moves import path_text, place_text, skipped_word
from gomoku_edu.tracing.scores import leading, ucb_sum, weighted_sum
from gomoku_edu.tracing.search_tree import SearchTree
from gomoku_edu.tracing.trace import Trace


class PictureRoom(NamedTuple):
    """The pixels that a tree should keep within, and the most nodes that it shows unfolded."""

    width: int
    height: int  # without the words above and below
    nodes: int


CELL = PictureRoom(900, 530, 60)  # a notebook cell on a laptop
WHOLE_TREE = 130  # nodes; a hand-made tree of up to this many is never folded unasked
MOST_LEVELS, WIDEST_ROW, MOST_SUMS, MOST_BARS = 100, 24, 8, 4
BOARD_ROOMS = (80, 64, 56, 48, 36)
ROW_LETTERS = (130, 110, 90, 70, 50)  # for a level of calls


class TreePicture(Picture):
    """A Picture that also has `.graph`, and can be saved as DOT."""

    _kinds = (*Picture._kinds, "dot", "gv")

    def __init__(
        self, figure: TreeFigure, wording: Wording, above: list[Paragraph], below: list[Paragraph]
    ) -> None:
        page = Page(figure, wording, figure.root.walk(), [above], [below])
        super().__init__(page.draw(figure.root, above, below), page.root_x)
        self._parts = figure, wording, above, below

    @property
    def graph(self) -> graphviz.Digraph:
        """The same tree as a `graphviz.Digraph`."""
        figure, _, above, _ = self._parts
        return labelled_graph(figure.root, " ".join(line.text for line in above), figure.window)

    def _file(self, kind: str) -> str | bytes:
        return str(self.graph.source) if kind in ("dot", "gv") else super()._file(kind)


def draw_tree(
    trace: Trace | Tree,
    *,
    subtree: Any = None,
    depth: int | None = None,
    width: int | None = None,
    boards: bool | None = None,
    step: int | None = None,
    mark: Any = None,
    against: Trace | None = None,
    names: tuple[str, str] | None = None,
    title: Title = True,
    legend: Legend = True,
    levels: Levels = True,
) -> TreePicture:
    """Draw a trace. What does not fit a notebook cell is folded, around the path that matters.

    subtree: start from this Node, or from the node after these moves, such as "e6 d4".
    depth: the most levels to show below the top one.
    width: the most children to show for each node. With `depth` too, all of them are unfolded.
    boards: whether each node shows its position. By default, it does.
    step: draw the search as it stood at this step.
    mark: a Node, or its moves, to highlight and keep in view.
    against: another search of the same position. Where the two differ is marked.
    names: what to call this search and that one.
    title: your own words, or False for none.
    legend: your own words, new words for its entries ({"cut off": "pruned"}), or False.
    levels: a name for each level (["Pacman", "Ghost"]) or role ({"MAX": "Pacman"}), or False.

    >>> from gomoku_edu import alphabeta, trace
    >>> picture = draw_tree(trace(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])))
    >>> print(picture.description.splitlines()[6].strip())
    a2: MIN node C, value ≤ 2, α=3, β=+∞, with 3 branches.
    """
    check_sizes(depth, width)
    wording = Wording(title, legend, levels)
    if isinstance(trace, Tree) and against is None:
        return draw_unsolved(_follow(trace, subtree), depth, width, wording)
    traces.check_trace(trace, "draw_tree")
    assert isinstance(trace, Trace)
    if against is not None:
        traces.check_trace(against, "draw_tree")
    both = None if against is None else TracePair(trace, against, names)
    trace = traces.renamed(trace, levels)
    tree = trace._tree
    now = tree.steps - 1 if step is None else traces.check_step(tree, step)
    findings = [finding for finding in tree.findings if finding.step <= now]
    marked = traces.unfinished_node(tree) if step is None else None
    marked = marked if mark is None else trace.node(mark)._index
    centre = _centre(trace, both, marked, None if step is None else now, findings)
    top = 0 if subtree is None else trace.node(subtree)._index
    if tree.entered_at(top) > now:
        raise ValueError(f"That subtree is reached only at step {tree.entered_at(top)}.")
    if subtree is None and centre is not None and depth is None:
        top = tree.lineage(centre)[-USUAL_DEPTH - 1 :][0]  # a very long path shows its end
    folding = Folding(
        tree, now, focus_of(tree, top, centre, now), boards is not False, marked,
        following=step is not None, both=both,
        findings=finding_numbers(findings),
    )  # fmt: skip
    hand_made = isinstance(tree.position(0), Tree)
    figure = fit(lambda plan: folding.fold(top, plan), depth, width, wording, CELL, hand_made)
    explain(wording, tree, list(figure.root.walk()), following=step is not None)
    above = _headings(trace, wording, top, None if step is None else now)
    above += _comparison(both) if both else []
    below = ucb_bars(tree, now) if tree.samples else _sums(tree, figure.root, now)
    return TreePicture(figure, wording, above, [*below, *_notes(tree, findings)])


def draw_trace(trace: Trace) -> TreePicture:
    """How a Trace shows itself. Unlike a figure for a slide, it says if nothing was found."""
    picture = draw_tree(trace)
    if not (verdict := traces.no_findings(trace)):
        return picture
    figure, wording, above, below = picture._parts
    return TreePicture(figure, wording, above, [*below, Paragraph(verdict, theme.MUTED)])


def draw_unsolved(
    given: Tree, depth: int | None = None, width: int | None = None, wording: Wording | None = None
) -> TreePicture:
    """A hand-made tree with only its leaves filled in."""
    wording = wording or Wording()
    figure = fit(lambda plan: tree_item(given, plan), depth, width, wording, CELL, True)
    high, low = "XO" if wording.levels is True else "▲▼"  # only the usual levels name X and O
    roles = {item.role for item in figure.root.walk()}
    usual = f"{high} wants a high number" + f", and {low} a low one" * ("min" in roles)
    if "max" not in roles:
        usual = f"{low} wants a low number" if "min" in roles else "A game tree"
    usual += ". Chance decides at ●" * ("chance" in roles)
    return TreePicture(figure, wording, wording.heading(usual), [])


def fit(
    fold: Callable[[Plan], Item], depth: int | None, width: int | None, wording: Wording,
    room: PictureRoom, hand_made: bool, moments: Callable[[Plan], Iterator[Item]] | None = None,
) -> TreeFigure:  # fmt: skip
    """The fullest picture that fits: the whole tree, or else rows along the path that matters."""
    whole = Plan(USUAL_DEPTH if depth is None else min(depth, MOST_LEVELS), width or MOST_NODES)
    asked = depth is not None and width is not None

    def measured(plan: Plan) -> tuple[TreeFigure, float]:
        root = fold(replace(plan))
        for board_room in BOARD_ROOMS:
            figure = TreeFigure(root, board_room, folded=not plan.everywhere)
            if figure.least_height() <= room.height or not figure.has_boards:
                break
        return figure, room.width - MARGIN - wording.gutter(figure.levels)

    def arranged(figure: TreeFigure, across: float, plan: Plan) -> TreeFigure:
        figure.leave_room_for(moments(plan) if moments else ())
        figure.arrange(across, room.height)
        return figure

    with suppress(TooManyItems):
        plan = replace(
            whole, budget=MOST_NODES if asked else WHOLE_TREE if hand_made else room.nodes
        )
        figure, across = measured(plan)
        if asked or hand_made:
            return arranged(figure, across, plan)
        for each in _narrower(figure):
            if max(each.row_widths()) <= across and arranged(each, across, plan).width <= across:
                return each
    with suppress(TooManyItems):
        plan = replace(whole, everywhere=False, width=width or WIDEST_ROW)
        while not asked:
            figure, across = measured(plan)
            if width or not narrow(plan, figure, across):
                return arranged(figure, across, plan)
    raise ValueError(
        f"That picture would have more than {MOST_NODES:,} nodes. "
        "Choose a smaller depth or width, or use explore(trace)."
    )


def _narrower(figure: TreeFigure) -> Iterator[TreeFigure]:
    """The figure; and for calls, the same with their text on ever more lines."""
    yield figure
    if figure.root.kind == "call":
        yield from (TreeFigure(figure.root, 0, False, letters) for letters in ROW_LETTERS)


def narrow(plan: Plan, figure: TreeFigure, across: float) -> bool:
    """Take nodes out of each row that is too wide. Say whether there were any to take."""
    before = dict(plan.widths)
    for level, needed in enumerate(figure.row_widths()):
        if level and needed > across:
            shown = sum(not item.is_stub for item in figure.levels[level])
            plan.widths[level] = max(1, min(shown - 1, round(shown * across / needed) + 1))
    return plan.widths != before


def check_sizes(depth: Any, width: Any) -> None:
    for name, size, least in (("depth", depth, 0), ("width", width, 1)):
        if size is not None and (type(size) is not int or size < least):
            raise ValueError(f"{name} must be a whole number, {least} or more, not {size!r}.")


def explain(wording: Wording, tree: SearchTree, items: list[Item], following: bool) -> None:
    """Add what the legend and the level names must say about this search."""
    wording.negamax, wording.neutral = tree.negamax, tree.neutral
    wording.skipped, wording.samples = skipped_word(tree), tree.samples
    if tree.samples:
        wording.remarks.append("rewards/visits, where a win is 1; an edge thickens with visits")
    if any(note.text.startswith("α=") for item in items for note in item.notes):
        when = "as they stand now" if following else "as each call received them"
        wording.remarks.append(f"α, β {when}")
    if any(item.value.startswith("? ") for item in items):
        wording.remarks.append("?: the true value may be higher or lower")
    if tree.cutoff == ">":
        wording.remarks.append("a cutoff needs α > β")
    if tree.negamax and not any(item.player for item in items):
        wording.remarks.append("each value is for the side that moves there")


def finding_numbers(findings: list[Any]) -> dict[int, list[int]]:
    """For each node that breaks a rule, the numbers of its notes."""
    numbers: dict[int, list[int]] = {}
    for number, alike in enumerate(kinds_of(findings), start=1):
        for node in {finding.node for finding in alike}:
            numbers.setdefault(node, []).append(number)
    return numbers


def kinds_of(findings: Iterable[Any]) -> list[list[Any]]:
    """One wrong line breaks its rule at many nodes. Those findings share a note."""
    kinds: dict[Any, list[Any]] = {}
    for finding in findings:
        kinds.setdefault((finding.rule, finding.line), []).append(finding)
    return list(kinds.values())


def _follow(given: Tree, moves: Any) -> Tree:
    moves = getattr(moves, "path", () if moves is None else moves)  # a Node has a path
    moves = moves.replace(",", " ").split() if isinstance(moves, str) else moves
    for move in moves if isinstance(moves, Iterable) else [moves]:
        given = given.play(move)
    return given


def _centre(
    trace: Trace, both: TracePair | None, marked: int | None, step: int | None, findings: list[Any]
) -> int | None:
    """The node to keep in view, if one matters more than the principal variation."""
    if marked is not None or step is not None:
        return trace._tree.node_at(step or 0) if marked is None else marked
    if both and both.difference:
        return both.difference.node
    return findings[0].node if findings else None


def _headings(trace: Trace, wording: Wording, top: int, step: int | None) -> list[Paragraph]:
    tree = trace._tree
    usual = traces.headline(trace) if step is None else f"{traces.title(trace)} · step {step:,}"
    lines = wording.heading(usual)
    if step is not None and wording.title is True:
        lines.append(Paragraph(tree.sentence(step)))
    if trace.message and step in (None, tree.steps - 1):
        failed = bool(trace.error or trace.truncated)
        lines.append(Paragraph(trace.message, theme.BAD if failed else theme.MUTED, bold=failed))
    if top and wording.title is True:
        lines.append(Paragraph(f"The part of the tree {place_text(tree, top)}", theme.MUTED))
    return lines


def _comparison(both: TracePair) -> list[Paragraph]:
    first, second = both.names
    return [Paragraph(f"#1 is {first}, drawn here, and #2 is {second}. {both.text}", theme.GOOD)]


def _sums(tree: SearchTree, root: Item, step: int) -> Iterator[Paragraph]:
    """How each chance node that is drawn with its outcomes got its value."""
    chances = [item for item in root.walk() if item.role == "chance" and item.children]
    done = [i for i in chances if i.node is not None and 0 <= tree.left_at(i.node) <= step]
    for item in done[:MOST_SUMS]:
        node = item.node or 0
        if terms := weighted_sum(tree, node):
            name = item.name or (f"After {path_text(tree, node)}" if node else "The root")
            yield Paragraph(f"{name}: {terms} = {item.value}")


def ucb_bars(tree: SearchTree, step: int) -> Iterator[Paragraph]:
    """At a selection, each leading child's win rate and bonus."""
    chosen = tree.node_at(step)
    if tree.phase(step) != "select" or tree.role(tree.parent(chosen)) == "chance":
        return
    shown = leading(tree.selection(tree.parent(chosen), step), MOST_BARS, chosen)
    longest = max(terms.ucb for terms in shown) or 1
    for terms in shown:
        text = f"{shorten(tree.move_name(terms.node), LONGEST_NAME)}: win rate + bonus = "
        bars = terms.rate / longest, terms.bonus / longest
        yield Paragraph(text + ucb_sum(terms), bold=terms.node == chosen, bars=bars)


def _notes(tree: SearchTree, findings: list[Any]) -> Iterator[Paragraph]:
    kinds = kinds_of(findings)
    for number, (first, *others) in enumerate(kinds[:MOST_NOTES], start=1):
        where = f"After {path_text(tree, first.node)}" if first.node else "At the root"
        where += f", line {first.line}" if first.line else ""
        again = f" The same goes wrong {len(others):,} more time{'s' * (len(others) > 1)}."
        yield Paragraph(f"{where}: {first.sentence}" + again * bool(others), badge=number)
    if rest := sum(map(len, kinds[MOST_NOTES:])):
        yield Paragraph(f"{rest:,} more, which are in the trace's .findings.", badge=MOST_NOTES + 1)
