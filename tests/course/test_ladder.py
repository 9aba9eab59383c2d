"""The ladder: its games, and what it says of them."""

import json
import time

import pytest

from gomoku_edu import Board, Controller, Game, RandomAI, SmartAI, ladder
from gomoku_edu.course.assignments.wheel import PACKAGE
from gomoku_edu.course.tournament.games import tournament_game
from gomoku_edu.course.tournament.ladder import RUNGS, _Deadline
from gomoku_edu.course.tournament.ladder_result import LadderResult
from gomoku_edu.course.tournament.referee import play_game

X_WINS = "d5 a1 e5 a9 f5 i1 g5 h5 c5"


def result_of(**scores):
    """Each letter is a game against that rung: Won, Lost, Forfeited, or the Rung forfeited."""
    games = []
    for rung, letters in scores.items():
        for letter in letters:
            game = Game()
            for move in X_WINS.split() if letter in "WL" else ():
                game.submit_move(game.board.to_move, move)
            faults = {"F": {"<me>": "crashed"}, "R": {rung: "crashed"}}.get(letter, {})
            names = ("<me>", rung) if letter == "W" else (rung, "<me>")
            games.append(tournament_game(game, names, faults, 2))
    return LadderResult("<me>", list(scores), games)


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ("LLLL LLLL LLLL", "<me> was outscored by a."),
        ("WWWL WWLL LLLL", "<me> outscored a, and was level with b."),
        ("WWWW WWWW WLLL", "<me> outscored every rung up to b, and was outscored by c."),
        ("WWWW WFFF WWWW", "<me> outscored a, and was outscored by b."),
        ("WWWW RRRR WWWW", "<me> outscored a, and has not played b."),
        ("WWWW WWWW WWWL", "<me> outscored every rung, even c."),
    ],
)
def test_the_sentence_says_only_what_the_games_showed(scores, verdict):
    result = result_of(**dict(zip("abc", scores.split(), strict=True)))
    assert str(result).startswith(f"In these games, {verdict}\n")
    assert "rough guide" in str(result) and "time ran out" not in str(result)
    assert ("forfeited 3 of its 12 games" in str(result)) == ("F" in scores)
    assert "<me>" not in result._repr_html_() and "&lt;me&gt;" in result._repr_html_()


def test_it_leads_to_the_lowest_loss_that_was_played_out(capsys):
    result = result_of(a="WWWF", b="WWWL", c="LLLL")
    assert result.lost_game.names == ("b", "<me>")
    assert "As O, it lost a game to b. O played i1, and X could then force a win." in str(result)
    panel = result.replay()
    assert (panel.record, panel.move_number) == (result.lost_game, 6)
    panel.close()
    assert result_of(a="WWWW").replay() is None
    assert "no lost game" in capsys.readouterr().out


@pytest.mark.slow
def test_a_bot_meets_each_rung_with_both_colours():
    result = ladder(lambda me: SmartAI(me, 2), seconds=20, total_seconds=250, progress=False)
    assert [(rung.name, rung.played) for rung in result.rungs] == [(name, 4) for name in RUNGS]
    assert [game.names.index("lambda") for game in result.games] == [0, 1] * 10
    assert result.rungs[0] == ("RandomAI", 4, 0, 0)


@pytest.mark.slow
def test_an_unfinished_bot_is_told_so_after_two_games():
    class Unwritten(Controller):
        def next_move(self, game):
            raise NotImplementedError

    result = ladder(Unwritten, seconds=20, total_seconds=250)
    assert len(result.games) == 2 and "\n" not in str(result)
    assert str(result).startswith("Unwritten cannot climb yet: it raised NotImplementedError")


@pytest.mark.slow
def test_when_the_time_is_up_no_unfinished_game_counts(monkeypatch):
    def until_the_fourth(pairing):
        if pairing.number == 3:
            pairing.cancelled.set()
        return play_game(pairing)

    monkeypatch.setattr("gomoku_edu.course.tournament.ladder.play_game", until_the_fourth)
    monkeypatch.setattr("gomoku_edu.running.workers._cores", lambda: 1)
    result = ladder(RandomAI, seconds=20, total_seconds=250, progress=False)
    assert [rung.played for rung in result.rungs] == [2, 0, 0, 0, 0]
    assert "RandomAI (yours)" in str(result) and "The time ran out" in str(result)


def test_a_deadline_sets_itself(monkeypatch):
    deadline = _Deadline(1000)
    assert not deadline.is_set()
    later = time.monotonic() + 1001
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert deadline.is_set()


@pytest.mark.parametrize("step", ["autograde", "validate"])
def test_the_assignments_cells_play_nothing_in_grading(step, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", step)
    path = PACKAGE / "course/assignments/source/gomoku4-alphabeta.ipynb"
    cells = [c for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == "code"]
    cells, names = [c for c in cells if "ladder" in "".join(c["source"])], {"TournamentBot": None}
    for cell in cells:
        assert cell["metadata"] == {"tags": ["illustration"]}  # so our own grader skips it
        exec("".join(cell["source"]), names)
    assert len(cells) == 2 and str(names["my_ladder"]) == "Games are not played in grading."


@pytest.mark.parametrize(
    ("bot", "options", "words"),
    [
        ([RandomAI, SmartAI], {}, "for one bot, not 2"),
        (Board, {}, "is not a bot"),
        (Controller, {}, "cannot play yet"),
        (RandomAI, {"seconds": 0}, "seconds must be a number above 0"),
        (RandomAI, {"total_seconds": "60"}, "total_seconds must be"),
        (RandomAI, {"seed": 0.5}, "whole number"),
    ],
)
def test_bad_arguments(bot, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        ladder(bot, **options)
