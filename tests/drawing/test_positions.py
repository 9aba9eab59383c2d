"""Pictures of any game's positions."""

import base64
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from games import NASTY

from gomoku_edu import Board
from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.picture import Picture, pdf_of
from gomoku_edu.drawing.positions import draw_position

CHESS = ["rnbqkbnr", "pppppppp", *["." * 8] * 4, "PPPPPPPP", "RNBQKBNR"]


def texts(svg):
    return [text.text or "" for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def drawn_by(svg):
    class Own:
        def _repr_svg_(self):
            return svg() if callable(svg) else svg

        def __str__(self):
            return "as text"

    return draw_position(Own())


@pytest.mark.parametrize("room", [36, 342])
def test_a_grid_keeps_every_mark(room):
    grid = [["."] * 7 for _ in range(5)] + [["R", "🟡", "-1", "1", "10", "%", "<&>"]]
    svg = draw_position(None, grid=grid, room=room).svg()
    assert texts(svg) == ["R", "Y", "-1", "1", "10", "%", "<&>"]
    assert min(map(float, re.findall(r'font-size="([\d.]+)"', svg))) >= 11
    pieces = "".join(texts(draw_position(None, grid=CHESS, room=room).svg()))
    assert (pieces.count("♙"), pieces.count("♟"), pieces.count("♔")) == (8, 8, 1)


def test_the_changed_cells_are_marked():
    after = [*CHESS[:4], "....P...", "." * 8, "PPPP.PPP", CHESS[7]]
    assert draw_position(None, grid=after, before=CHESS).svg().count("ge-last") == 2
    assert "ge-last" not in draw_position(None, grid=after, before=["X."]).svg()
    assert draw_position(None, grid=["X", "OXO"]).description.startswith("2×3 grid")


def test_text_is_whole_or_says_what_is_missing():
    seven = [f"|{n}  {n}|" for n in range(7)]
    assert texts(draw_position("\n".join(seven), room=80).svg()) == seven
    lines = texts(draw_position("\n".join(["x" * 99] * 50), room=80).svg())
    assert lines[-1] == f"… {50 - len(lines) + 1} more lines" and lines[0].endswith("…")
    assert " ".join(texts(draw_position(NASTY).svg())) == NASTY


@pytest.mark.parametrize(
    ("svg", "size"),
    [
        ('<svg width="40" height="20"><circle r="9"/></svg>', (100, 50)),
        ('<?xml version="1.0"?><svg viewBox="0,0,684,342"/>', (342, 171)),
        ((b'<svg width="30pt" height="15pt"/>', {}), (100, 50)),
        ('<svg width="100%" height="100%" viewBox="0 0 3 2"/>', (342, 228)),
    ],
)  # fmt: skip
def test_a_positions_own_picture(svg, size, tmp_path):
    canvas = drawn_by(svg)
    assert (canvas.width, canvas.height) == size and canvas.description == "as text"
    inside = base64.b64decode(re.search('base64,([^"]*)', canvas.svg())[1])
    root = ElementTree.fromstring(inside)
    assert root.tag == "{http://www.w3.org/2000/svg}svg" and root.get("viewBox")
    assert Picture(canvas).save(tmp_path / "own.png").read_bytes().startswith(b"\x89PNG")


def test_its_markup_stays_out_of_the_page_and_its_faults_are_named():
    svg = drawn_by("<svg><style>text{fill:red}</style><script>let a</script></svg>").svg()
    assert "<image" in svg and "<script" not in svg and "<style" not in svg
    assert texts(drawn_by(None).svg()) == ["as text"]
    assert "ZeroDivisionError" in drawn_by(lambda: 1 / 0).description
    assert "ParseError" in drawn_by("<svg><g></svg>").description
    assert "<image" not in draw_position(Board.from_moves("e5")).svg()


def test_a_pdf_of_several_pages():
    pages = [Canvas(900, 300), Canvas(100, 50)]
    assert re.findall(rb"MediaBox \[ 0 0 (\d+) (\d+)", pdf_of(pages)) == [
        (b"900", b"300"),
        (b"100", b"50"),
    ]
    assert pdf_of(pages, paper=(595, 842)).count(b"MediaBox [ 0 0 595 842") == 2


@pytest.mark.slow
def test_pictures_and_labs_need_neither_matplotlib_nor_numpy():
    code = """
import sys; sys.modules.update(matplotlib=None, numpy=None, PIL=None)
from gomoku_edu import Board, draw_tree, heuristic_lab, pruning_lab
lab = pruning_lab(Board.from_moves("e5"), alphabeta=False)
assert "Nodes (log scale)" in lab.chart().svg and ">1,297<" in lab.picture().svg
assert heuristic_lab().picture().svg and draw_tree(lab.trace()).svg
"""
    subprocess.run([sys.executable, "-c", code], check=True)
