"""The jobs of the page check/, done by this Python. test_check_page.py has the page itself."""

import base64
import gzip
import html
import json
import re

import pytest
from row_programs import GAME_LOOP, program

from gomoku_edu.course.site.check_page import answer
from gomoku_edu.course.site.pages import PAGE

FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
HANOI = """
def move(n, a, b, c):
    if n:
        move(n - 1, a, c, b)
        print(a, c)
        move(n - 1, b, a, c)
def main():
    move(int(input("Discs: ")), "A", "B", "C")
main()
"""
NODES = """
class Node:
    def __init__(self, *children):
        self.children = children
    def size(self):
        return 1 + sum(child.size() for child in self.children)
root = Node(Node(), Node(Node()))
if __name__ == "__main__":
    print("Size:", root.size())
"""


def do(kind, text, call=""):
    job = {"kind": kind, "files": {"program.py": text}, "main": "program.py", "call": call}
    return json.loads(answer(json.dumps(job), show=len))


def read(name, data):
    return json.loads(answer(json.dumps({"kind": "read", "files": [[name, data.hex()]]}), len))[0]


def header(result):
    packed = re.search(r'id="answers">(.*?)<', result["explorer"])[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))["start"]["state"]["_header"]


@pytest.mark.parametrize(
    ("text", "call", "calls"),
    [
        (FIB, "fib(5)", 15),
        (FIB.replace(" ", "\xa0"), "fib(5)", 15),
        (FIB, "n = 4\nprint(fib(n))", 9),
        (FIB + "print(fib(6))", "", 25),
        (FIB + "while True: pass", "fib(2)", 3),
        (FIB + "print(fib(99))", "fib(3)", 5),
        ("from functools import cache\n@cache\n" + FIB + "print(fib(9))", "fib(5)", 6),
        (HANOI, "move(2, 'A', 'B', 'C')", 7),
        (NODES, "", 4),
        ("def f(n): return n * f(n - 1) if n else 1", "f(3)", 4),
    ],
)
def test_any_recursion_gets_its_tree(text, call, calls):
    result = do("tree", text, call)
    assert header(result)["sides"][0]["nodes"] == calls and not result["report"]


@pytest.mark.parametrize(
    ("text", "call", "said"),
    [
        (FIB, "fib(30)", "Stopped at the limit of 3,000 nodes."),
        ("def f(n): return f(n + 1)", "f(0)", "this looks like endless recursion."),
        (FIB, "fib('a')", "TypeError"),
    ],
)
def test_a_tree_that_ends_early_says_why(text, call, said):
    message = header(do("tree", text, call))["sides"][0]["message"]
    assert said in message and "Limits" not in message


@pytest.mark.parametrize(
    ("text", "call", "said", "suggested"),
    [
        ("def f(n): return f(n - 1) if n else 1", "", "Give one call", "f(n)"),
        (FIB, "fib", "with brackets", "fib(n)"),
        (FIB, "fib(5", "is not Python", "fib(n)"),
        (FIB, "fibb(5)", "fibb", "fib(n)"),
        (FIB, "fib(n)", "could not be made", "fib(n)"),
        (FIB, "fib(1, 2)", "takes 1 positional argument", "fib(n)"),
        (FIB, "len([])", "runs none of your", "fib(n)"),
        ("x = 1", "", "No function here calls itself", ""),
        ("def f(:", "f(1)", "cannot read line 1", ""),
    ],
)
def test_with_no_tree_it_says_what_to_do(text, call, said, suggested):
    result = do("tree", text, call)
    assert said in result["report"] and "trace" not in result["report"].split("<section")[1]
    assert (result["explorer"], result["suggested"]) == (None, suggested)


@pytest.mark.slow
def test_with_no_call_a_games_own_search_is_drawn():
    assert header(do("tree", program() + GAME_LOOP))["sides"][0]["name"] == "choose"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "call", "line"), [("tic-tac-toe", "", 25), ("nim", "best_take(7)", None)]
)
def test_the_examples_are_as_their_titles_say(name, call, line):
    result = do("check", (PAGE / f"check/examples/{name}.txt").read_text(encoding="utf-8"), call)
    assert (result["verdict"], result["line"]) == ("failed" if line else "passed", line)


@pytest.mark.slow
def test_the_lines_that_a_report_offers_draw_its_case():
    text = (PAGE / "check/examples/tic-tac-toe.txt").read_text(encoding="utf-8")
    report = do("check", text)
    lines = html.unescape(re.search(r'"ge-code">(.*?)<', report["report"], re.DOTALL)[1])
    assert (
        header(do("tree", text, lines))["sides"][0]["nodes"] == header(report)["sides"][0]["nodes"]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_it_was_saved(encoding):
    text = "# Das Spielbrett für Zoë, größer als früher\nx = 1\n"
    assert read("a.py", text.replace("\n", "\r\n").encode(encoding))["text"] == text


def test_a_notebook_becomes_one_program_and_a_zip_is_refused():
    cells = [{"cell_type": kind, "source": [kind, "\n1"]} for kind in ("code", "markdown", "code")]
    notebook = read("hw.ipynb", json.dumps({"cells": cells}).encode())
    assert notebook == {"name": "hw.py", "text": "code\n1\n\ncode\n1"}
    assert "not a notebook" in read("hw.ipynb", b"<html>")["problem"]
    assert "not text" in read("hw.zip", b"PK\x03\x04\x14\x00\xff\xfe\x81")["problem"]
