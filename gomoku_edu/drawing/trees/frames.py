"""`frames`: a search as a run of pictures of one size, for slides."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, overload

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.picture import Picture, need_matplotlib, pdf_of
from gomoku_edu.drawing.trees.folding import Folding, focus_of
from gomoku_edu.drawing.trees.items import USUAL_DEPTH, Item, Plan
from gomoku_edu.drawing.trees.margins import MARGIN, Legend, Levels, Page, Paragraph, Title, Wording
from gomoku_edu.drawing.trees.rows import ChangingRows
from gomoku_edu.drawing.trees.spotlight import spotlight
from gomoku_edu.drawing.trees.tree import (
    BOARD_ROOMS,
    WIDEST_ROW,
    PictureRoom,
    check_sizes,
    explain,
    finding_numbers,
    fit,
    kinds_of,
    narrow,
    ucb_bars,
)
from gomoku_edu.files import FilePath, write_new
from gomoku_edu.search.tree import Tree
from gomoku_edu.tracing import trace as traces
from gomoku_edu.tracing.search_tree import NEVER, SearchTree
from gomoku_edu.tracing.trace import Trace

SLIDE = PictureRoom(1280, 560, 130)
MOST_FRAMES = 500
DEEPEST = 200  # levels; folding a deeper tree would itself recurse too far
CAPTION_SIZE = 17


def frames(
    trace: Trace,
    *,
    steps: str | Iterable[int] = "all",
    caption: bool | Sequence[str] = True,
    subtree: Any = None,
    depth: int | None = None,
    width: int | None = None,
    boards: bool | None = None,
    title: Title = True,
    legend: Legend = True,
    levels: Levels = True,
) -> "Frames":
    """A picture for each step, all of one size, with the branches to come in view.

    If the whole tree fits, no node moves. If not, each frame opens the part that it tells of.

    steps: "all"; "key" for the start, each value that comes up, each cutoff and each
        finding, or for the end of each Monte Carlo iteration; or their numbers.
    caption: whether each frame says what happened; or your own text for each frame.
    The other options are `draw_tree`'s. Steps outside `subtree` or below `depth` are left out.

    >>> from gomoku_edu import alphabeta, trace
    >>> searched = trace(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> len(frames(searched)), len(frames(searched, steps="key"))
    (40, 13)
    """
    traces.check_trace(trace, "frames")
    check_sizes(depth, width)
    wording, trace = Wording(title, legend, levels), traces.renamed(trace, levels)
    tree = trace._tree
    top, last = 0 if subtree is None else trace.node(subtree)._index, trace.steps - 1
    chosen = _choose_steps(tree, steps, top, depth)
    captions = _captions(trace, chosen, caption)
    folding = Folding(
        tree, last, focus_of(tree, top, traces.unfinished_node(tree), last), boards is not False,
        following=True, ahead=True,
    )  # fmt: skip
    lights = [spotlight(tree, top, step) for step in chosen]
    deepest = max(USUAL_DEPTH, *(len(light.path) - 1 for light in lights))
    reach = min(deepest, DEEPEST) if depth is None else depth
    roots: list[Item] = []

    def moments(plan: Plan, moving: bool = False) -> Iterator[Item]:
        roots.clear()
        for step, light in zip(chosen, lights, strict=True):
            folding.findings = finding_numbers([f for f in tree.findings if f.step <= step])
            if moving:
                folding.focus, folding.named = set(light.path), light.bests
            roots.append(folding.fold(top, replace(plan), step))
        return iter(roots)

    hand_made = isinstance(tree.position(0), Tree)
    deep = depth if width else reach  # given both, `fit` would unfold all that there is
    fitted = partial(fit, partial(folding.fold, top), deep, width, wording, SLIDE, hand_made)
    if boards is None and not hand_made and fitted().folded:
        folding.boards = False  # seeing every node matters more than seeing the boards
        folding.boards = fitted().folded
    finished = fitted().root
    if all(light.is_in(finished, tree, reach) for light in lights):
        figure = fitted(moments)
    else:
        figure = _fit_rows(partial(moments, moving=True), reach, width, wording)
    items = [item for root in roots for item in root.walk()]
    explain(wording, tree, items, following=True)
    above = wording.heading(traces.title(trace))  # a headline would give the answer away
    page = Page(figure, wording, items, [above], captions, CAPTION_SIZE)
    return Frames(page, chosen, roots, above, captions)


def _fit_rows(
    moments: Callable[[Plan], Iterator[Item]], depth: int, width: int | None, wording: Wording
) -> ChangingRows:
    """The fullest rows that every frame can have on a slide."""
    plan, rooms = Plan(depth, width or WIDEST_ROW, everywhere=False), list(BOARD_ROOMS)
    while True:
        figure = ChangingRows(list(moments(plan)), rooms[0])
        across = SLIDE.width - MARGIN - wording.gutter(figure.all_on_level)
        if figure.has_boards and figure.least_height() > SLIDE.height and rooms[1:]:
            rooms.pop(0)
        elif width or not narrow(plan, figure, across):
            figure.arrange(across, SLIDE.height)
            return figure


class Frames(Sequence[Picture]):
    """What `frames` returns: a list of pictures. `.steps` has the step that each one shows."""

    def __init__(
        self, page: Page, steps: list[int], roots: list[Item],
        title: list[Paragraph], captions: list[list[Paragraph]],
    ) -> None:  # fmt: skip
        self.steps = steps
        self._page, self._roots, self._title, self._captions = page, roots, title, captions

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Picture: ...
    @overload
    def __getitem__(self, index: slice) -> "Frames": ...
    def __getitem__(self, index: int | slice) -> "Picture | Frames":
        if isinstance(index, slice):
            parts = self.steps[index], self._roots[index], self._title, self._captions[index]
            return Frames(self._page, *parts)
        canvas = self._page.draw(self._roots[index], self._title, self._captions[index])
        return Picture(canvas, self._page.root_x)

    def save(
        self, path: FilePath, *, format: str = "svg", seconds: float = 1.5, overwrite: bool = False
    ) -> Path:
        """Write a .pdf with a page for each frame, an animated .gif, or a folder of files.

        format: "svg", "png" or "pdf", for the files in a folder.
        seconds: how long a GIF shows each frame. It rests on the last one for longer.
        """
        path = Path(path).expanduser()
        kind = "" if path.is_dir() else path.suffix.lower()
        if not self:
            raise ValueError("There are no frames to save.")
        if kind in (".pdf", ".gif"):
            content = pdf_of(f._canvas for f in self) if kind == ".pdf" else self._gif(seconds)
            return write_new(path, content, overwrite=overwrite)
        if kind[1:].isalpha() or path.is_file():
            raise ValueError(
                f"Cannot save frames as {path.name!r}. End the name in .pdf or .gif, or name a "
                'folder, as in save("slides") or save("slides", format="png").'
            )
        return self._save_folder(path, format, overwrite)

    def _gif(self, seconds: float) -> bytes:
        if type(seconds) not in (int, float) or not 0.02 <= seconds <= 60:
            raise ValueError(f"seconds must be a number from 0.02 to 60, not {seconds!r:.60}.")
        need_matplotlib("gif")
        from gomoku_edu.drawing.printing import print_animation

        times = [seconds] * (len(self) - 1) + [3 * seconds]
        return print_animation((frame._canvas for frame in self), times)

    def _save_folder(self, folder: Path, kind: str, overwrite: bool) -> Path:
        """Every file is checked before any is written, so that two runs never get mixed."""
        if kind not in Picture._kinds:
            raise ValueError(f'format is "svg", "png" or "pdf", not {kind!r:.60}.')
        files = {}
        for number, frame in enumerate(self, start=1):  # from 1, as the pages of a PDF are
            content = frame._file(kind)
            data = content.encode() if isinstance(content, str) else content
            files[folder / f"frame-{number:03}.{kind}"] = data
        old = sorted(folder.glob(f"frame-[0-9][0-9][0-9].{kind}"))
        if not overwrite and any(file.read_bytes() != files.get(file) for file in old):
            raise FileExistsError(
                f"{folder} already holds other frames. Choose another folder, or pass "
                "overwrite=True to replace them."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for file, data in files.items():
            write_new(file, data, overwrite=overwrite)
        for file in set(old) - set(files):
            file.unlink()
        return folder

    def __repr__(self) -> str:
        size = f"{self._page.width}×{self._page.height}"
        return f"<{len(self)} frames of {size}. Show one with [0], or save them with .save(path)>"

    def _repr_html_(self) -> str | None:
        if not self:
            return None
        note = f"Frame 1 of {len(self)}. Show another with [n], or keep them all with .save(path)."
        return f"{self[0]._repr_html_()}<p>{note}</p>"


def _choose_steps(tree: SearchTree, steps: Any, top: int, depth: int | None) -> list[int]:
    if isinstance(steps, Iterable) and not isinstance(steps, str):
        found: Iterator[int] = (traces.check_step(tree, step) for step in steps)
    elif steps in ("all", "key"):
        found = _steps_within(tree, top, depth)
        if steps == "key":
            broken = {finding.step for finding in tree.findings}
            found = (step for step in found if step in broken or _is_key(tree, step, top))
    else:
        raise ValueError(f'steps is "all", "key", or a list of step numbers, not {steps!r:.60}.')
    chosen = [step for step, _ in zip(found, range(MOST_FRAMES + 1), strict=False)]
    if not chosen:
        raise ValueError("steps is empty, so there is nothing to draw.")
    if len(chosen) > MOST_FRAMES:
        raise ValueError(
            f"That would be more than {MOST_FRAMES} frames; the trace has {tree.steps:,} "
            'steps. Choose fewer, with steps="key", depth=1, subtree= and its moves, or '
            "steps=range(100)."
        )
    return chosen


def _steps_within(tree: SearchTree, top: int, depth: int | None) -> Iterator[int]:
    """The steps of this subtree, but for those that happen more than `depth` levels down."""
    level = len(tree.lineage(top)) - 1
    step = tree.entered_at(top)
    last = tree.steps - 1 if tree.left_at(top) == NEVER else tree.left_at(top)
    while step <= last:
        below = tree.lineage(node := tree.node_at(step))[level:]
        if below[:1] == [top] and (depth is None or len(below) <= depth + 1 or step == last):
            yield step
        folded = len(below) - 1 == depth and tree.has_children(node) and not tree.samples
        folded = folded and step == tree.entered_at(node)
        step = tree.jumps(step).get("out", step + 1) if folded else step + 1


def _is_key(tree: SearchTree, step: int, top: int) -> bool:
    """A value that improves on the best is shown once, when α or β has moved too."""
    node = tree.node_at(step)
    if tree.samples:
        return tree.phase(step) in ("back up", "choose")
    if step == tree.left_at(node):
        return node == top or all(child != node for _, child in tree.bests(tree.parent(node)))
    better = tree.best_child(node, step) != tree.best_child(node, step - 1)
    return better or step in (tree.cut_at(node), tree.entered_at(top), tree.steps - 1)


def _captions(trace: Trace, steps: list[int], caption: Any) -> list[list[Paragraph]]:
    tree = trace._tree
    if caption is None or isinstance(caption, bool):
        told = [[Paragraph(tree.sentence(step))] if caption else [] for step in steps]
    else:
        texts = [caption] * len(steps) if isinstance(caption, str) else caption
        if not isinstance(texts, Sequence) or len(texts) != len(steps):
            raise ValueError(
                f"caption is True, False, or a list of {len(steps)} texts, one for each frame."
            )
        return [[Paragraph(str(text))] for text in texts]
    broken: dict[int, list[Paragraph]] = {}
    for number, alike in enumerate(kinds_of(tree.findings) if caption else (), start=1):
        for finding in alike:
            broken.setdefault(finding.step, []).append(Paragraph(finding.sentence, badge=number))
    for lines, step in zip(told, steps, strict=True):
        lines += [*broken.get(step, []), *(ucb_bars(tree, step) if caption else ())]
        if step == trace.steps - 1 and (trace.error or trace.truncated):
            lines.append(Paragraph(trace.message, theme.BAD))
    return told
