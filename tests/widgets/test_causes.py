"""Each sentence of "Why this move?" is true, and the first is what decided."""

import random
import re
from collections import Counter
from math import inf

import pytest
from games import HEURISTIC
from threat_oracle import STEPS, Sheet, other, place

from gomoku_edu import (
    Board,
    ExpertAI,
    MonteCarloAI,
    Player,
    SmartAI,
    adjacent_moves,
    alphabeta,
    play,
)
from gomoku_edu.widgets.play.why.causes import cause
from gomoku_edu.widgets.play.why.pane import explanation
from gomoku_edu.widgets.play.why.reasons import Reasons
from gomoku_edu.widgets.play.why.sentences import sentence
from gomoku_edu.widgets.play.why.tactics import plain_cause
from gomoku_edu.widgets.play.why.threats import fours
from gomoku_edu.widgets.play.why.visits import Visits

SHAPES = [(9, 5), (9, 5), (15, 5), ((6, 8), 4), (7, 4), (3, 3), (5, 3), (10, 6)]
WORDS = dict(enumerate(["zero", "one", "two", "three", "four", "five", "six", "seven"]))
CELL, NUMBER = r"([a-z]\d+)", r"(−?\d+)"


def scramble(seed):
    """A position from play with some careless moves, rich in threats. Fours come last."""
    dice = random.Random(seed)
    size, length = SHAPES[seed % len(SHAPES)]
    board = Board(size, win_length=length)
    for left in range(dice.randint(1, 6 * length), 0, -1):
        move = SmartAI(board.to_move, 2).search(board).move
        after = board.play(move if dice.random() < 0.6 else dice.choice(adjacent_moves(board)))
        too_soon = left > seed % 3 and any(fours(after, player) for player in Player)
        board = board if after.is_over or too_soon else after
    return board, dice


class Judge:
    """Checks the sentences about one move. Each pattern has a method of its name."""

    def __init__(self, board, move, reasons=None):
        marks = {place(board.move_name(cell)): str(who) for cell, who in board.stones.items()}
        self.board, self.reasons, self.name = board, reasons, board.move_name(move)
        self.me, self.them = str(board.to_move), other(str(board.to_move))
        self.before, self.at = (
            Sheet(board.cols, board.rows, board.win_length, marks),
            place(self.name),
        )
        self.after = self.before.put(self.at, self.me)

    def check(self, text):
        """The kinds of its sentences. A sentence of no known kind fails."""
        kinds = []
        for said in re.findall(r"\S.*?\.(?= |$)", text):
            for kind, pattern in self.patterns().items():
                if found := re.fullmatch(pattern + r"\.", said):
                    assert getattr(self, kind)(*found.groups()), f"{said}\n{self.board}"
                    kinds.append(kind)
                    break
            else:
                pytest.fail(f"unknown sentence: {said}")
        return kinds

    def patterns(self):
        name, me, them, length = self.name, self.me, self.them, self.board.win_length
        five, four, three = (WORDS[length - n] for n in range(3))
        line, sees = four if length > 3 else "line", "The search sees a"
        every = f"{sees} loss after every move that it considers"
        return {
            "wins": f"{name} wins at once, with {five} in a row",
            "misses": f"{name} misses a win: {CELL} wins at once",
            "blocks": rf"{name} blocks {them}'s {line} \((.*)\), which would win there",
            "ignores": rf"{name} does not stop {them}'s {line} \((.*)\): {them} can win at {CELL}",
            "half": f"{name} blocks only one of {them}'s ways to win: {them} can win at {CELL}",
            "double": f"{name} gives {me} (.*), and {them} cannot block both {CELL} and {CELL}",
            "forces": f"{name} makes a {four}, so {them} must block at {CELL}, "
            f"and cannot yet use the open {three}",
            "leaves": rf"{name} leaves {them} an open {three} \((.*)\): "
            f"{CELL} makes it an open {four}",
            "stops": rf"{name} stops {them}'s open {three} \((.*)\) from becoming an open {four}",
            "makes": f"{name} gives {me} (.*)",
            "will_win": rf"{sees} win in (\d+) plies"
            f"(?:: {name} gives {me} (.*)|, starting with {name})",
            "slower": rf"{sees} win in (\d+) plies, but a sooner one after {CELL}",
            "will_lose": rf"{sees} loss in (\d+) plies, starting with {name}",
            "only": f"{every} but {name}",
            "lost": f"{every}(, and none holds out longer than {name})?",
            "rival_ends": f"{sees} (win|loss) after {CELL}, and none after {name}",
            "same": f"{name} is worth the same as {CELL}",
            "gap": f"{name} is worth {NUMBER} (more|less) than {CELL}",
            "strip": f"It (gains|loses) most on the (row|column|diagonal) {CELL}–{CELL}, "
            f"which ends up worth {NUMBER} to {me} instead of {NUMBER}",
        }

    def expected_lead(self):
        """What must come first, where the rules alone tell."""
        if mine := self.before.wins(self.me):
            return "wins" if self.at in mine else "misses"
        if theirs := self.before.wins(self.them):
            return "ignores" if self.at not in theirs else "half" if len(theirs) > 1 else "blocks"
        return "double" if len(self.after.wins(self.me)) > 1 else None

    def wins(self):
        return self.at in self.before.wins(self.me)

    def misses(self, cell):
        return place(cell) in self.before.wins(self.me) and not self.wins()

    def blocks(self, stones):
        return not self.after.wins(self.them) and self.completes(stones, self.at)

    def ignores(self, stones, cell):
        return place(cell) in self.after.wins(self.them) and self.completes(stones, place(cell))

    def completes(self, stones, cell):
        alone = Sheet(*self.before.shape, dict.fromkeys(cells := places(stones), self.them))
        theirs = all(self.before.marks[each] == self.them for each in cells)
        return theirs and len(cells) == alone.length - 1 and cell in alone.wins(self.them)

    def half(self, cell):
        return {self.at, place(cell)} <= self.before.wins(self.them) and cell != self.name

    def double(self, made, *cells):
        wins = set(map(place, cells)) & self.after.wins(self.me)
        return len(wins) == 2 and not self.after.wins(self.them) and self.makes(made)

    def forces(self, cell):
        sure = self.after.wins(self.me) == {place(cell)} and not self.after.wins(self.them)
        return sure and self.before.open_fours(self.them)

    def leaves(self, stones, cell):
        ways = [(gap, run) for gap, _, run in self.after.open_fours(self.them)]
        return (place(cell), places(stones)) in ways

    def stops(self, stones):
        runs = [run for _, _, run in self.before.open_fours(self.them)]
        return places(stones) in runs and not self.after.open_fours(self.them)

    def makes(self, made):
        return made == threat_of(self.after, self.at)

    def outlook(self, name):
        return self.reasons.find(self.board.locate(name))

    def value(self, name, depth=None):
        """By the textbook's search, or for ExpertAI as it says."""
        if not isinstance(searcher := self.reasons.searcher, SmartAI):
            return self.outlook(name).value
        depth = searcher.depth if depth is None else depth
        return alphabeta(self.board.play(name), depth - 1, searcher.me, **HEURISTIC).value

    def ends(self, name, value, plies):
        """It takes just so many plies, and the line that is shown ends so."""
        sheet, last = self.follow(name)[-2], self.outlook(name).line[-1]
        shown = place(self.board.move_name(last)) in sheet.wins(self.me if value > 0 else self.them)
        sooner = isinstance(self.reasons.searcher, SmartAI) and self.value(name, plies - 1) == value
        in_time = len(self.outlook(name).line) == plies and not sooner
        return self.value(name) == value and shown and in_time

    def follow(self, name):
        sheets, mark = [self.before], self.me
        for move in self.outlook(name).line:
            sheets.append(sheets[-1].put(place(self.board.move_name(move)), mark))
            mark = other(mark)
        return sheets

    def will_win(self, plies, made):
        return self.ends(self.name, inf, int(plies)) and (made is None or self.makes(made))

    def slower(self, plies, rival):
        sooner = len(self.outlook(rival).line)
        return self.will_win(plies, None) and sooner < int(plies) and self.ends(rival, inf, sooner)

    def will_lose(self, plies):
        return self.ends(self.name, -inf, int(plies))

    def others(self):
        return {self.board.move_name(move) for move in adjacent_moves(self.board)} - {self.name}

    def only(self):
        return self.value(self.name) > -inf and all(self.value(n) == -inf for n in self.others())

    def lost(self, longest):
        depth = len(self.outlook(self.name).line) if longest else None
        return all(self.value(name, depth) == -inf for name in {self.name, *self.others()})

    def rival_ends(self, end, rival):
        return self.value(rival) == (inf if end == "win" else -inf) != self.value(self.name)

    def same(self, rival):
        return self.value(rival) == self.value(self.name)

    def gap(self, size, way, rival):
        self.rival, self.sign = rival, 1 if way == "more" else -1
        return self.value(self.name) - self.value(rival) == self.sign * number(size) != 0

    def strip(self, way, kind, first, last, mine, rivals):
        ends = (x, y), (far_x, far_y) = place(first), place(last)
        ours, theirs = (self.follow(name)[-1].strips(self.me) for name in (self.name, self.rival))
        gaps = {strip: self.sign * (ours[strip] - theirs[strip]) for strip in ours}
        return (
            kind == ("row" if y == far_y else "column" if x == far_x else "diagonal")
            and (way == "gains") == (self.sign > 0)
            and (ours[ends], theirs[ends]) == (number(mine), number(rivals))
            and gaps[ends] == max(gaps.values()) > 0
            and sum(ours.values()) == self.value(self.name)
        )

    def check_the_play(self, text):
        """The threats and blocks in "After e5, O plays …"."""
        sheets, names = (
            self.follow(self.name),
            map(self.board.move_name, self.outlook(self.name).line),
        )
        cells = [place(name) for name in names]
        made = [threat_of(sheet, cell) for sheet, cell in zip(sheets[1:], cells, strict=True)]
        for said in re.findall(f"{self.me} has (.*?), and", text):
            assert said == made[0], text
        for said in re.findall(r"and has (.*?)[.;]", text):
            assert said == made[1], text
        for cell, mark, said in re.findall(rf"then {CELL} gives (.) (.*)\.", text):
            assert (mark, said) == (sheets[-1].marks[place(cell)], made[cells.index(place(cell))])
        if "blocks at" in text:
            assert threat_of(sheets[2], cells[0]) != made[0], text
        if "nobody makes" in text:
            assert not any(made), text
        if won := re.search(r"([XO]) (?:plays \S+ and )?wins", text):
            assert cells[-1] in sheets[-2].wins(won[1]) and sheets[-1].marks[cells[-1]] == won[1]


def places(names):
    return set(map(place, names.split(", ")))


def number(text):
    return int(text.replace("−", "-"))


def threat_of(sheet, cell):
    mark, length = sheet.marks[cell], sheet.length
    five, four, three = (WORDS[length - n] for n in range(3))
    runs = {step: sheet.run(cell, mark, step) for step in STEPS}
    ways = sheet.wins(mark, through=cell)
    if len(ways) > 1 and length > 3:
        for run, ends in runs.values():
            if len(run) == length - 1 and set(ends) <= ways:
                return f"an open {four}"
    if len(ways) > 1 or (ways and length == 3):
        return f"{WORDS[len(ways)] + ' ways' if len(ways) > 1 else 'a threat'} to make {five}"
    steps = {step for _, step, run in sheet.open_fours(mark) if cell in run}
    threes = [
        s for s in steps if all((x - cell[0]) * s[1] != (y - cell[1]) * s[0] for x, y in ways)
    ]
    if ways:
        return f"a {four}" + f" and an open {three}" * bool(threes)
    return ["", f"an open {three}", *(f"{WORDS[n]} open {three}s" for n in (2, 3, 4))][len(threes)]


def kinds_told(seed):
    board, dice = scramble(seed)
    me, kind = board.to_move, dice.choice(["smart"] * 4 + ["expert", "random games"])
    if kind == "smart":
        ai = SmartAI(me, dice.randint(1, 4 if len(adjacent_moves(board)) < 16 else 2))
    else:
        ai = ExpertAI(me, 0.02) if kind == "expert" else MonteCarloAI(me, 50, seed=seed)
    own, told = dice.random() < 0.7, []
    played = ai.search(board).move if own else dice.choice(adjacent_moves(board))
    reasons = (Visits if kind == "random games" else Reasons)(ai, board, played, own)
    reasons.value_candidates()
    for move in [played, dice.choice(adjacent_moves(board)), dice.choice(board.legal_moves())]:
        if dice.random() < 0.8:
            reasons.value(move)
        judge, found = Judge(board, move, reasons), cause(reasons, move)
        kinds = judge.check(found.text if found else "")
        assert judge.expected_lead() in (None, *kinds[:1]), f"{judge.name}\n{board}"
        if hint := plain_cause(board, move, reasons.rules, judge.name):
            assert judge.expected_lead() in (None, *judge.check(hint.text))
        if kind != "random games" and (outlook := reasons.find(move)):
            judge.check_the_play(sentence(board, outlook, reasons.rules))
        told += kinds
    if lead := cause(reasons, played):
        assert explanation(reasons, []).startswith(lead.text)
    return told


@pytest.mark.parametrize("seed", range(24))
def test_every_sentence_is_true(seed):
    kinds_told(seed)


@pytest.mark.slow
def test_every_sentence_is_true_in_hundreds_of_positions():
    told = Counter(kind for seed in range(24, 624) for kind in kinds_told(seed))
    assert set(Judge(Board(), "e5").patterns()) - set(told) <= {"slower", "only"}, told


def test_the_one_move_that_does_not_lose():
    board = Board.from_moves("a1", size=3, win_length=3)
    reasons = Reasons(SmartAI(board.to_move, 6), board, board.locate("b2"), own=True)
    reasons.value_candidates()
    judge = Judge(board, reasons.played, reasons)
    assert judge.check(cause(reasons, reasons.played).text) == ["only"]


def test_a_forced_block_is_told_first():
    moves = "h8 g9 g10 h10 f8 g8 g7 i11 j12 i9 e9 h6 d10"
    panel = play(Board.from_moves(moves, size=15), x="human")
    assert panel.wait(120)
    panel.why_not("f10")
    assert panel.wait(120)
    assert panel.explanation.startswith("c11 blocks X's four (d10, e9, f8, g7), which would win")
    assert "f10 does not stop X's four (d10, e9, f8, g7): X can win at c11." in panel.explanation


def test_a_hint_gives_its_reason():
    panel = play(Board.from_moves("a1 e5 a2 e6 a3 e7 a4"), depth=2)
    panel.hint()
    assert panel.wait(60) and "<b>a5</b>. It blocks X&#x27;s four" in panel._progress.value
