"""The sign of an evaluation: it must count the same way round as the scores of won games."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.rows.driving.values import Path
from gomoku_edu.feedback.programs.rows.game import RowPosition
from gomoku_edu.feedback.programs.rows.judging.exam import RowExam
from gomoku_edu.feedback.programs.rows.judging.horizon import last_ply, numbers_of
from gomoku_edu.feedback.programs.rows.judging.words import diagram, own_position, side_name
from gomoku_edu.feedback.programs.verdict import Example

NODES = 24
PAIRS = 60  # of boards on which one side clearly does better, before anything is concluded
BACKWARDS = 0.8  # of those must be scored the wrong way round


class Leaf(NamedTuple):
    lead: float  # of the side that has just moved; infinite if it has won
    numbers: dict[Path, float]
    stones: dict[int, int]
    root: RowPosition


@dataclass(eq=False)
class SignQuestion:
    """A Question: in the searches from these positions, does the evaluation count forwards?"""

    exam: RowExam
    positions: list[RowPosition]
    text: str = ""
    cost: int = 0

    def passes(self, loaded: Loaded, fuel: int) -> bool:
        pairs = self.pairs(loaded)
        return bool(pairs) and sum(each[0] for each in pairs) > 0.6 * len(pairs)

    def pairs(self, loaded: Loaded) -> list[tuple[bool, Leaf, Leaf, Path, Leaf]]:
        """Is it scored forwards? Then the better leaf, the worse, the score's path, and a win."""
        leaves = self._leaves(loaded)
        won = [each for each in leaves if each.lead == float("inf")]
        others = [each for each in leaves if each.lead != float("inf")][:: 1 + len(leaves) // 60]
        for path in won[0].numbers if won and others else ():
            wins, scores = ([each.numbers.get(path, 0) for each in some] for some in (won, others))
            sign = 1 if min(wins) > 2 * max(map(abs, scores)) else -1
            if min(sign * each for each in wins) > 2 * max(map(abs, scores)):
                clear = 10 ** (self.exam.game.run - 2) / 2
                ordered = combinations(sorted(others, key=lambda each: -each.lead), 2)
                return [
                    (sign * (a.numbers[path] - b.numbers[path]) > 0, a, b, path, won[0])
                    for a, b in ordered
                    if a.lead > clear and b.lead < -clear
                    if path in a.numbers and a.numbers[path] != b.numbers.get(path, a.numbers[path])
                ]
        return []

    def _leaves(self, loaded: Loaded) -> list[Leaf]:
        driver, game, leaves, self.cost = self.exam.driver, self.exam.game, [], 0
        for root in self.positions:
            seen = driver.observe(loaded, root, NODES)
            self.cost += seen.answer.cost
            for node, moved, moving in last_ply(driver, game, root, seen):
                won = game.has_line(moved), game.has_line(moving)
                is_leaf = node.ply == self.exam.depth and len(root.moves) + node.ply < game.size
                if is_leaf and numbers_of(node) and not won[1]:
                    lead = float("inf") if won[0] else game.lead(moved, moving)
                    leaves.append(
                        Leaf(lead, numbers_of(node), driver.table.stones(node.board or {}), root)
                    )
        return leaves


def sign_questions(exam: RowExam) -> list[SignQuestion]:
    """Two on different boards, so that one can confirm the other."""
    dealer, run = exam.dealer, exam.game.run
    found = []
    for _ in range(2):
        lines = dealer.random.sample(dealer.lines, min(len(dealer.lines), 6))
        threats = [dealer.threat(line, side) for line in lines for side in (0, 1)]
        positions = [*threats, *(dealer.played(3 * run + n) for n in range(6))]
        kept = [each for each in positions if each and exam.game.empties(each) > exam.depth]
        found += [SignQuestion(exam, kept, exam.driver.text(kept[0]))] if kept else []
    return found


def backwards(question: SignQuestion) -> Example | None:
    exam = question.exam
    pairs = question.pairs(exam.loaded)
    wrong = [each for each in pairs if not each[0]]
    if len(pairs) < PAIRS or len(wrong) < BACKWARDS * len(pairs):
        return None
    _, better, worse, path, win = min(
        wrong, key=lambda each: len(each[1].stones) + len(each[2].stones)
    )
    side = (better.root.mover + exam.depth + 1) % 2
    name, other = side_name(exam.driver, side), side_name(exam.driver, 1 - side)
    pictures = tuple(diagram(exam.driver, each.stones) for each in (better, worse))
    for picture, leaf, who in zip(pictures, (better, worse), (name, other), strict=True):
        picture.caption = f"{who[0].upper()}{who[1:]} is ahead: scored {leaf.numbers[path]:g}"
    way = "higher" if win.numbers[path] > 0 else "lower"
    sentence = (
        f"Your search scores a win for {name} as {win.numbers[path]:g}, so {way} is better for "
        f"{name}. But where it stops before the end, it scores the other way round: the first "
        f"board has more in a row for {name} than the second, and its score is not the {way} one."
    )
    text = exam.driver.text(better.root)
    return Example(sentence, text, pictures, own_position(exam.driver, better.root))
