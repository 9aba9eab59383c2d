"""A real site, built once for the slow tests."""

import pytest
from classroom import make_quiz_course
from lite import SUB_PATH

from gomoku_edu.cli import main


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return make_quiz_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="session")
def root(tmp_path_factory, course):
    root = tmp_path_factory.mktemp("host")
    assert main(["site", str(root / SUB_PATH), str(course / "release/quiz/quiz.ipynb")]) == 0
    return root
