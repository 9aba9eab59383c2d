"""A report as HTML. Whatever came from a student or an instructor is escaped."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import BoardSketch, cell_to_fit
from gomoku_edu.drawing.grids import EMPTY, GridSketch, smallest_cell, whole
from gomoku_edu.feedback.checks.judge import CheckResult
from gomoku_edu.feedback.checks.tasks.board import MovesTask
from gomoku_edu.feedback.diagnosis.text import BETTER, PLAYED, as_text
from gomoku_edu.feedback.diagnosis.wording import ListedLine, Part, ReportText
from gomoku_edu.feedback.programs.verdict import Diagram
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location

if TYPE_CHECKING:
    from gomoku_edu.feedback.diagnosis.trees import Trees
    from gomoku_edu.tracing.trace import Trace

_STYLE = """
.ge-report{--ge-edge:var(--ge-bad);color:var(--ge-ink);background:var(--ge-paper);
  font:14px/1.5 Helvetica,Arial,sans-serif;border:1px solid var(--ge-grid);
  border-left:5px solid var(--ge-edge);border-radius:6px;padding:10px 16px;min-width:0}
.ge-report[data-verdict=passed]{--ge-edge:var(--ge-good)}
.ge-report[data-verdict=waiting]{--ge-edge:var(--ge-muted)}
.ge-report .ge-verdict{color:var(--ge-edge);font-weight:bold}
.ge-report .ge-title{font-size:18px;font-weight:bold;margin-top:4px}
.ge-report .ge-prose{max-width:46em;white-space:pre-wrap;overflow-wrap:anywhere}
.ge-report .ge-label{color:var(--ge-muted);font-size:13px;font-weight:bold;margin:10px 0 2px}
.ge-report .ge-row{display:flex;flex-wrap:wrap;gap:0 28px;align-items:flex-start}
.ge-report .ge-row>div{max-width:100%;overflow-x:auto}
.ge-report .ge-row>.ge-facts{flex:1 1 22em}
.ge-report .ge-code{font:13px/1.4 Menlo,Consolas,monospace;background:var(--ge-panel);
  padding:5px 9px;border-radius:4px;white-space:pre-wrap;overflow-wrap:anywhere}
.ge-report .ge-listing{font:13px/1.4 Menlo,Consolas,monospace;background:var(--ge-panel);
  padding:5px 0;border-radius:4px}
.ge-report .ge-line{white-space:pre-wrap;overflow-wrap:anywhere;border-left:3px solid transparent;
  --ge-hang:calc(4.4em + var(--ge-indent,0) * 1ch + 4ch);padding:0 12px 0 var(--ge-hang);
  text-indent:calc(0px - var(--ge-hang))}
.ge-report .ge-number{display:inline-block;min-width:3.4em;margin-right:1em;text-align:right;
  text-indent:0;white-space:pre;color:var(--ge-muted);user-select:none}
.ge-report .ge-marked{border-left-color:var(--ge-bad);font-weight:bold;
  background:color-mix(in srgb,var(--ge-bad) 18%,transparent)}
.ge-report .ge-marked .ge-number{color:var(--ge-bad)}
.ge-report .ge-note{color:var(--ge-muted);font-size:13px;margin-top:8px}
.ge-report svg{max-width:none!important;display:block}
.ge-report .ge-lead{font-size:17px;max-width:46em;margin:4px 0;white-space:pre-wrap;
  overflow-wrap:anywhere}
.ge-report .ge-row .ge-title{margin-top:14px}
.ge-report .ge-title code{font-size:inherit}
.ge-report .ge-diagram{margin-top:8px;width:min-content;min-width:13em}
.ge-report .ge-diagram .ge-note{margin:0}
.ge-report .ge-played{color:var(--ge-bad);border:2px solid}
.ge-report .ge-better{color:var(--ge-good);border:2px dashed}
.ge-report :is(.ge-played,.ge-better){display:inline-block;width:15px;line-height:15px;
  margin:2px 6px 0 0;border-radius:3px;text-align:center;font-weight:bold}
.ge-report .ge-notes{border-top:1px solid var(--ge-grid);margin-top:12px;padding-top:4px}
.ge-report .ge-notes .ge-note{margin-top:3px;overflow-wrap:anywhere}
.ge-report summary{width:fit-content;margin:12px 0 6px;padding:4px 12px;cursor:pointer;
  border:1px solid;border-radius:4px;color:var(--ge-accent);font-weight:bold}
.ge-report .ge-explorer-frame{height:clamp(440px,100vh - 220px,860px)!important}
.ge-report>section{display:block!important}
.ge-report>pre{display:none}
"""
_DOCUMENT = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>body{{max-width:1300px;margin:auto;padding:16px}}
body[data-jp-theme-light=false]{{background:#16181c}}</style></head><body>
<script>const dark = matchMedia("(prefers-color-scheme: dark)");
(dark.onchange = () => document.body.dataset.jpThemeLight = !dark.matches)()
</script>{report}</body></html>
"""


def page(checked: CheckResult, words: ReportText, trees: "Trees | None", note: str = "") -> str:
    verdict = "passed" if checked.fault is None else "failed"
    verdict = "waiting" if checked.mistake == "not-attempted" else verdict
    parts = [
        _text("title", words.title),
        _text("prose", words.sentence if words.crashed else ""),
        _text("prose", words.advice),
        _row(_part(words.code), _div("facts", _about_the_line(words))),
        _row(*_boards(checked, words), _div("facts", _facts(words))) if words.sentence else "",
        _trees(checked, trees) if trees else "",
        _text("note", note),
    ]
    return _card(verdict, words.headline, "".join(parts), checked.mistake or "")


def program_page(words: ReportText, search: "Trace | None", step: int) -> str:
    verdict = "passed" if words.passed else "waiting" if "untested" in words.mistakes else "failed"
    rows = []
    for row in words.rows:
        figures = [part for part in row if part.kind in ("board", "listing")]
        facts = "".join(_part(part) for part in row if part not in figures)
        rows.append(_row(*map(_part, figures), _div("facts", facts)))
    rows += [_explorer(search, step, words.passed)] if search else []
    notes = [f"{label}: {' '.join(each)}" for label, each in words.notes.items() if each]
    rows.append(_div("notes", "".join(_text("note", note) for note in notes)))
    # Until a notebook is trusted, Jupyter drops pictures, frames and our style, so the text shows.
    text = f"{as_text(words)}\n\nFor the pictures, trust this notebook or run it from the top."
    body = f'<section style="display:none">{"".join(rows)}</section>'
    body += f"<pre>{escape(text.removeprefix(words.headline))}</pre>"
    return _card(verdict, words.headline, body, "".join(words.mistakes))


def document(title: str, report: str) -> str:
    return _DOCUMENT.format(title=escape(title), report=report)


def short_page(verdict: str, headline: str, prose: str, code: str, position: Any) -> str:
    """An exercise's verdict, in the frame of a report."""
    try:
        figure = "" if position is None else position._repr_svg_()
    except Exception:  # as with no Graphviz: the text still helps
        figure = _text("code", str(position))
    where = _labelled([("Where (the latest call is last)", "code", code)])
    body = _text("prose", prose) + where + _div("note", _row(_div("figure", figure)))
    return _card(verdict, headline, body)


def _card(verdict: str, headline: str, body: str, mistake: str = "") -> str:
    sign = {"passed": "✓", "failed": "✗", "waiting": "○"}[verdict]
    return (
        f'<div class="ge ge-report tex2jax_ignore mathjax_ignore" data-verdict="{verdict}" '
        f'data-mistake="{escape(mistake)}"><style>{theme.THEME_CSS}{_STYLE}</style>'
        f"{_text('verdict', f'{sign} {headline}')}{body}</div>"
    )


def _part(part: Part) -> str:
    label, kind, content = part
    if content and kind == "listing":
        return _figure(label, _div("listing", "".join(map(_line, content))))
    return _diagram(content) if kind == "board" else _labelled([part])


def _line(line: ListedLine) -> str:
    """A long one wraps, and goes on to the right of where it began."""
    number, text, marked = line
    return (
        f'<div class="ge-line{" ge-marked" * marked}" data-line="{number}" '
        f'style="--ge-indent:{min(len(text) - len(text.lstrip()), 32)}">'
        f'<span class="ge-number">{"▶ " * marked}{number}</span>{escape(text)}</div>'
    )


def _diagram(diagram: Diagram) -> str:
    grid = diagram.grid
    size = max(min(330 // max(1, *map(len, whole(grid))), 44), 22, smallest_cell(grid))
    edges = (diagram.rows, diagram.cols) if diagram.rows or diagram.cols else None
    sketch, key = GridSketch(grid, cell=size, edges=edges), _text("note", diagram.caption)
    for cell in diagram.marked:
        sketch.shade(Location(*cell), theme.HIGHLIGHT, stroke=theme.INK, stroke_width=1.2)
    sketch.stones()
    for move, kind, sign, colour, dashes, meaning in (
        (diagram.played, "played", "?", theme.BAD, None, PLAYED),
        (diagram.better, "better", "✓", theme.GOOD, "3 4", BETTER),
    ):
        if move and sketch.shows(at := Location(*move)):
            sketch.outline(at, colour, stroke_dasharray=dashes)
            if grid[at.row][at.col] == EMPTY:
                sketch.label(at, sign, size * 0.6, fill=colour, font_weight="bold")
            key += _div("note", f'<span class="ge-{kind}">{sign}</span>{escape(meaning)}')
    return _div("diagram", sketch.canvas.svg() + key)


def _explorer(search: "Trace", step: int, passed: bool) -> str:
    """A page that steps by itself, so it needs no kernel, and is saved with the notebook."""
    from gomoku_edu.widgets.explorer.data import Side
    from gomoku_edu.widgets.explorer.standalone import embedded, page_at

    return (
        "<details ontoggle=\"this.open && this.scrollIntoView({block: 'nearest'})\"><summary>"
        f"Step through {'one of its searches' if passed else 'this search'} in the explorer"
        f"</summary>{embedded(page_at(Side(search), step))}</details>"
    )


def _about_the_line(words: ReportText) -> str:
    return _labelled(
        [
            ("What the marked line did", "prose", words.did),
            ("To mend after that", "prose", words.also),
        ]
    )


def _labelled(facts: Sequence[tuple[str, str, str]]) -> str:
    return "".join(_text("label", label) + _text(kind, text) for label, kind, text in facts if text)


def _facts(words: ReportText) -> str:
    facts = [
        ("The call", "code", words.call),
        ("What happened", "prose", "" if words.crashed else words.sentence),
        ("The wrapper", "code", words.wrapper),
        ("How the right value adds up", "prose", words.working),
        ("First wrong step", "prose", words.step.sentence if words.step else ""),
        ("Where (the latest call is last)", "code", words.lines),
        ("It printed", "code", words.printed),
    ]
    return _labelled(facts)


def _boards(checked: CheckResult, words: ReportText) -> list[str]:
    if checked.case is None:
        return []
    board, attempt, task = checked.case.position, checked.attempt, checked.task
    if not isinstance(board, Board):
        return [_figure("Smallest failing position", _text("code", words.position))]
    if isinstance(task, MovesTask) and attempt and not attempt.trouble:
        yours, right = set(attempt.answer), task.expected(board)
        note = _text("note", "A box marks each difference.") if yours != right else ""
        return [
            _figure("Your moves", _board(board, yours, yours ^ right) + note),
            _figure("The right moves", _board(board, right, yours ^ right)),
        ]
    caption = _text("note", words.position.splitlines()[-1])
    return [_figure("Smallest failing board", _board(board) + caption)]


def _board(board: Board, dots: Any = (), boxes: Any = ()) -> str:
    sketch = BoardSketch(board, cell=min(cell_to_fit(board, room=240), 34))
    sketch.stones()
    for cell in sorted(dots):
        sketch.dot(cell)
    for cell in sorted(boxes):
        sketch.outline(cell, theme.BAD)
    return sketch.canvas.svg()


def _trees(checked: CheckResult, trees: "Trees") -> str:
    from gomoku_edu.drawing.trees.tree import draw_tree  # most reports need no Graphviz

    figures = [_figure("Your search", draw_tree(trees.yours, mark=trees.your_node).svg)]
    if trees.right:
        picture = draw_tree(trees.right, mark=trees.right_node)
        figures.append(_figure("A right search, in your move order", picture.svg))
    note = "To step through your own code here, call .explore() on this report."
    if trees.your_node:
        note = f"The outlined node is the first wrong step. {note}"
    if trees.right and checked.negamax:
        note = f"Your values change sign at each ply; the right tree's are all for `me`. {note}"
    return _row(*figures) + _text("note", note)


def _figure(label: str, content: str) -> str:
    return _div("figure", _text("label", label) + content)


def _row(*parts: str) -> str:
    return _div("row", "".join(parts))


def _div(kind: str, content: str) -> str:
    return f'<div class="ge-{kind}">{content}</div>' if content else ""


def _text(kind: str, text: str) -> str:
    """Escaped text. In our own prose, a word in backticks is set as code."""
    parts = escape(text).split("`")
    if kind == "code" or len(parts) % 2 == 0:
        return _div(kind, "`".join(parts))
    return _div(kind, "".join(f"<code>{p}</code>" if n % 2 else p for n, p in enumerate(parts)))
