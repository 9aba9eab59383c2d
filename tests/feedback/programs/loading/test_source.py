import pytest

from gomoku_edu.feedback.programs.loading.source import PASTED, read_program
from gomoku_edu.feedback.programs.verdict import Untestable


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    text = "# Le joueur a déjà gagné, et la partie est terminée\nmark = 'é'\n"
    (path := tmp_path / "jeu.py").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_program(path).sources == read_program(str(path)).sources == {str(path): text}


def test_lines_for_ipython_are_blanked_and_others_keep_their_numbers():
    text = "%%time\n!pip install pygame\nif 1:\n    %pip list\nodd = (5\n%two)\n"
    assert read_program(text).sources[PASTED] == "\n\nif 1:\n    pass\nodd = (5\n%two)\n"


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        ("x = 1\nprint 'Your move'\n", "Python 2", 2),
        ("x = 1\nif x: print x\n", "Python 2", 2),
        ("def moves():\n    return xrange(9)\n", "Python 2", 2),
        ("x = 1\n\ndef f(:\n    pass\n", "cannot read line 3", 3),
        ("x = 1\nreturn x\n", "cannot read line 2", 2),
    ],
)
def test_what_python_3_cannot_run_is_named_with_its_line(text, words, line):
    with pytest.raises(Untestable, match=words) as caught:
        read_program(text)
    assert caught.value.where.line == line


def test_a_program_that_defines_python_2s_names_is_python_3():
    assert read_program("xrange = range\nprint(xrange(3))\n").file == PASTED


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("game.ipynb", b"{}", "is a notebook"),
        ("game.pyc", bytes(range(256)), "is not text"),
        ("game.py", b"x = 1\n" * 400_000, "too large"),
    ],
    ids=["notebook", "binary", "huge"],
)
def test_other_kinds_of_file_are_refused(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Untestable, match=words):
        read_program(tmp_path / name)


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="There is no file"):
        read_program(tmp_path / "game.py")
    with pytest.raises(IsADirectoryError, match="is a folder"):
        read_program(tmp_path)
