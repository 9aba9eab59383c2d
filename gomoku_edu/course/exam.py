"""`exam`: many variants of one tree question, with their keys, ready to print."""

import secrets
from collections.abc import Sequence
from html import escape
from itertools import islice
from pathlib import Path

from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.picture import Picture, pdf_of
from gomoku_edu.drawing.trees.worksheet import Levels, Text, Words, draw_page
from gomoku_edu.files import FilePath, write_new
from gomoku_edu.labs.narration import answer_key
from gomoku_edu.labs.puzzles import check_seed, own_tree
from gomoku_edu.labs.solution import Solution, leaves
from gomoku_edu.labs.variants import blank_tree, variants
from gomoku_edu.search.tree import Tree

MOST_VARIANTS = 500
A4_LANDSCAPE, WIDEST_ON_A4 = (842, 595), 1350  # points; and pixels, past which print is too small


def exam(
    count: int,
    *,
    seed: int | str | None = None,
    depth: int | None = None,
    branching: int | Sequence[int] | None = None,
    root: str = "max",
    like: Tree | None = None,
    pruning: bool = True,
    cutoff: str = ">=",
    pruned: int | None = None,
    title: Text = True,
    question: Text = True,
    legend: Text = True,
    levels: Levels = True,
) -> "Exam":
    """`count` variants of one question: the same shape and amount of work, but other answers.

    seed: the same seed gives the same variants. With none, nobody can predict them, and each
        key gives the seed that was drawn.
    depth, branching, root: the shape. `branching` is one number, or one for each level.
    like: a Tree whose shape, names and probabilities to use instead. Only its leaves change.
    pruning, cutoff: as for `practice`.
    pruned: how many leaves alpha-beta skips. By default, the number that allows most answers.
    title, question, legend, levels: your own words, or False for none.

    >>> from gomoku_edu import alphabeta
    >>> results = [alphabeta(tree) for tree in exam(3, seed=7, depth=2, branching=3).trees]
    >>> len({result.nodes for result in results}), len({result.value for result in results})
    (1, 3)
    """
    if type(count) is not int or not 1 <= count <= MOST_VARIANTS:
        raise ValueError(f"count is a whole number from 1 to {MOST_VARIANTS}, not {count!r:.60}.")
    if like is not None and (depth, branching, root) != (None, None, "max"):
        raise ValueError("`like` gives the whole shape, so leave out depth, branching and root.")
    drawn = seed is None
    seed = secrets.randbelow(10**15) if seed is None else seed
    check_seed(seed)
    words = Words(title, question, legend, levels)
    shape = blank_tree(depth, branching, root) if like is None else own_tree(like)
    trees = islice(variants(shape, seed, pruning, cutoff, pruned), count)
    return Exam([Solution(tree, pruning, cutoff) for tree in trees], words, seed, drawn)


class Exam:
    """What `exam` returns. Variant 1 is `trees[0]`, `questions[0]` and `keys[0]`."""

    def __init__(
        self, solutions: list[Solution], words: Words, seed: int | str, drawn: bool
    ) -> None:
        self._solutions, self._words, self.seed = solutions, words, seed
        # A seed of the instructor's own may serve for other papers too, so it is never shown.
        self._record = f"To make these trees again: seed={seed}" if drawn else ""
        self.trees = [solution.tree for solution in solutions]

    @property
    def questions(self) -> list[Picture]:
        return list(map(Picture, self._pages(solved=False)))

    @property
    def keys(self) -> list[Picture]:
        return list(map(Picture, self._pages(solved=True)))

    def save(self, path: FilePath, *, overwrite: bool = False) -> tuple[Path, Path]:
        """Write two PDFs, with a page for each variant, and return their paths.

        "exam.pdf" gives exam.pdf and exam-keys.pdf. A folder gets questions.pdf and keys.pdf.
        """
        path = Path(path).expanduser()
        if path.suffix.lower() == ".pdf":
            paths = path, path.with_stem(f"{path.stem}-keys")
        elif path.is_dir() or not (path.exists() or path.suffix[1:].isalpha()):
            paths = path / "questions.pdf", path / "keys.pdf"
        else:
            raise ValueError(
                f"Cannot save an exam as {str(path)!r}. Give a name that ends in .pdf, or a folder."
            )
        files = dict(zip(paths, map(self._pdf, (False, True)), strict=True))
        for file, data in files.items():  # look first, so that no question meets another's key
            if not overwrite and file.exists() and file.read_bytes() != data:
                raise FileExistsError(
                    f"{file} already exists. Choose another name, or pass overwrite=True."
                )
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        for file, data in files.items():
            write_new(file, data, overwrite=overwrite)
        return paths

    def _pages(self, solved: bool, count: int | None = None) -> list[Canvas]:
        more = f". {self._record}" if solved and self._record else ""
        return [
            draw_page(solution, self._words, f"Variant {number}{more}", solved=solved, exam=True)
            for number, solution in enumerate(self._solutions[:count], start=1)
        ]

    def _pdf(self, solved: bool) -> bytes:
        pages = self._pages(solved)
        return pdf_of(pages, A4_LANDSCAPE if pages[0].width <= WIDEST_ON_A4 else None)

    def _summary(self) -> str:
        first = self._solutions[0]
        text = f"{len(self.trees)} variant{'s' * (len(self.trees) > 1)} for {first.algorithm}"
        if first.pruning:
            seen = len(leaves(first.search))
            sets = len({tuple(each.pruned) for each in self._solutions})
            text += f", which looks at {seen} of {len(first.leaves)} leaves in each"
            text += f"; {sets} set{'s' * (sets > 1)} of cutoffs"
        values = len({each.search.label(0) for each in self._solutions})
        return f"{text}; {values} value{'s' * (values > 1)} at the root"

    def __repr__(self) -> str:
        return f"<Exam: {self._summary()}>"

    def _repr_html_(self) -> str:
        answers = "".join(f"<li>{escape(answer_key(each).text)}</li>" for each in self._solutions)
        return (
            f"<p>{self._summary()}.</p>{Picture(self._pages(False, 1)[0])._repr_html_()}"
            '<details class="tex2jax_ignore mathjax_ignore"><summary>The answers</summary>'
            f"<ol>{answers}</ol>{self._record}</details>"
        )
