"""The pages of a saved tournament, clicked through in a browser."""

import random
from itertools import accumulate

import pytest
from games import NASTY, Columns, NastyNim
from lite import PHONE, SUB_PATH, visitor
from other_games import ConnectFour, DrawnSticks, Gamble
from playwright.sync_api import expect

from gomoku_edu import Board, DumbAI, Game, tournament
from gomoku_edu.course.tournament.games import tournament_game
from gomoku_edu.course.tournament.pages import films
from gomoku_edu.course.tournament.pages.reasons import public_reason
from gomoku_edu.course.tournament.result import TournamentResult
from gomoku_edu.drawing.positions import draw_position
from gomoku_edu.rules.position import all_moves, grid_of

ODD = f"../{NASTY} #%+<!--{{data}}"
OPEN_THREE = "d5 a1 e5 a9 f5 i1 g5 h5 c5"
CRASH = "raised IndexError: <b>no such row (in next_move, line 7)"


def game_of(start, moves, names, faults=None, opening=0):
    game = Game(start)
    for move in moves:
        game.submit_move(game.board.to_move, move)
    return tournament_game(game, names, faults or {}, opening)


def at_random(start, seed=0):
    luck, moves = random.Random(seed), []
    while not start.is_over:
        moves.append(luck.choice(all_moves(start)))
        start = start.play(moves[-1])
    return moves


@pytest.fixture(scope="module")
def result():
    games = [
        game_of(Board(), OPEN_THREE.split(), ("Ann", ODD), opening=2),
        game_of(Board(), ["e5", "d4", "e6"], (ODD, "Ann"), {"Ann": CRASH}, opening=2),
        game_of(Board(), OPEN_THREE.split(), ("Ann", "__proto__"), opening=6),
        game_of(Board(), [], ("__proto__", ODD), dict.fromkeys(["__proto__", ODD], "crashed")),
    ]
    return TournamentResult(["Ann", ODD, "__proto__"], games, "Three <bots>.")


@pytest.fixture(scope="module")
def root(result, tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    result.save(root / SUB_PATH)
    return root


@pytest.fixture
def index(root):
    return (root / SUB_PATH / "index.html").as_uri()


def test_from_the_cross_table_to_the_turning_point_and_back(page, index):
    page.goto(index)
    page.get_by_role("table").get_by_role("link", name=ODD, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(ODD)
    page.get_by_role("link", name="Lost as O turned at move 6").click()
    status, note = page.get_by_role("status"), page.locator("section.note")
    expect(status).to_have_text("Move 5 of 9: X f5.")
    expect(note).to_contain_text("O played i1, and X could then force a win.")
    expect(note).to_contain_text("holds, as far as the search looked")
    expect(page.locator(".stage .better")).to_have_count(1)
    for name, shown in [("Next", "6 of 9: O i1"), ("Last", "9 of 9"), ("Back", "8 of 9")]:
        page.get_by_role("button", name=name).click()
        expect(status).to_contain_text(shown)
        expect(page.locator(".stage .better")).to_have_count(0)
    for key, shown in [
        ("Home", "The start."), ("ArrowLeft", "The start."), ("ArrowRight", "by the opening"),
        ("End", "9 of 9"), ("ArrowRight", "9 of 9"), ("t", "5 of 9"),
    ]:  # fmt: skip
        page.keyboard.press(key)
        expect(status).to_contain_text(shown)
    page.get_by_role("button", name="3. X e5").click()
    expect(status).to_have_text("Move 3 of 9: X e5.")
    expect(page.locator("#injected")).to_have_count(0)
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text(ODD)
    page.get_by_role("link", name="Cross table").click()
    expect(page.get_by_text("Three <bots>.")).to_be_visible()


def test_a_forfeit_from_a_sub_path_on_a_phone(browser, root):
    with visitor(browser, root, viewport=PHONE, color_scheme="dark") as (context, url, sent):
        page = context.new_page()
        page.goto(url)
        page.get_by_title(f"Ann took 1 from {ODD}").click()
        expect(page.locator(".games a")).to_have_count(2)
        page.get_by_role("link", name="Lost as O by forfeit").click()
        expect(page.locator("section.note")).to_contain_text(f"Ann {CRASH}")
        expect(page.get_by_role("status")).to_have_text("Move 3 of 3: X e6.")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        assert [path.name for path in sent] == ["index.html"]
        with page.expect_download() as download:
            page.get_by_role("link", name="games/1.sgf").click()
        assert download.value.path().read_bytes() == (root / SUB_PATH / "games/1.sgf").read_bytes()


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("game=2", "O was lost before its first choice"),
        ("game=3", "Both bots forfeited, so neither scored."),
        ("bot=__proto__", "Game 3: it crashed"),
        ("game=4", "no such bot or game"),
        ("bot=%", "no such bot or game"),
    ],
)
def test_an_address_leads_straight_to_its_page(page, index, where, words):
    page.goto(f"{index}#{where}")
    expect(page.locator("#other")).to_contain_text(words)
    expect(page.locator(".stage :is(.played, .better)")).to_have_count(0)


@pytest.mark.slow
def test_jupyterlabs_viewer_shows_the_table_and_once_trusted_the_games(lab, result):
    result.save(lab.folder / "round")
    lab.command("docmanager:open", path="round/index.html")
    try:
        viewer = lab.page.frame_locator(".jp-HTMLViewer iframe")
        expect(viewer.get_by_role("table")).to_contain_text("Ann")
        expect(viewer.locator("noscript b")).to_be_visible()
        lab.page.get_by_role("button", name="Trust HTML").click()
        expect(viewer.locator("noscript b")).to_have_count(0)
        viewer.get_by_role("link", name="Game 1").click()
        viewer.get_by_role("button", name="Back").click()
        expect(viewer.get_by_role("status")).to_contain_text("Move 2 of 3")
        viewer.get_by_role("link", name="Cross table").click()
        expect(viewer.get_by_role("table")).to_be_visible()
    finally:
        lab.command("application:close")
        lab.command("docmanager:open", path=lab.name)


@pytest.mark.parametrize(
    ("start", "moves", "first"),
    [
        (ConnectFour(), [3, 3, 4, 4, 5, 5, 6], "Move 1 of 7: X 3."),
        (NastyNim(2), [1, 1], 'Move 1 of 2: X <i>&"1\\.'),
        (DrawnSticks(4), [1, 3], "Move 1 of 2: X take <1>."),
        (Gamble("toss"), ["heads", "nod"], "Move 1 of 2: Luck heads."),
    ],
)
def test_a_game_of_another_kind_steps_too(page, tmp_path, start, moves, first):
    TournamentResult(["a", "b"], [game_of(start, moves, ("a", "b"))], "").save(tmp_path)
    page.goto(f"{(tmp_path / 'index.html').as_uri()}#game=0")
    page.get_by_role("button", name="First").click()
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("status")).to_have_text(first)
    described = draw_position(start.play(moves[0])).description
    expect(page.locator(".stage svg")).to_have_attribute("aria-label", described)
    expect(page.locator("#injected, section.note")).to_have_count(0)


@pytest.mark.parametrize("room", [0, 5000, films.MOST_SHARED])
@pytest.mark.parametrize(
    "start",
    [Board(), Board((4, 7), win_length=3), Board.from_moves("e5 d4"), Columns(5), ConnectFour()],
    ids=repr,
)
def test_every_picture_is_the_usual_one(start, room, monkeypatch):
    monkeypatch.setattr(films, "MOST_SHARED", room)
    drawer = films.Films()
    for seed in range(2):
        positions = list(accumulate(at_random(start, seed), type(start).play, initial=start))
        frames, shared = drawer.frames(positions), list(drawer.shared)
        for position, before, frame in zip(positions, [None, *positions], frames, strict=False):
            svg = "\n".join(shared[part] if type(part) is int else part for part in frame)
            usual = draw_position(position, before=grid_of(before)).svg()
            assert svg.split("\n")[1:] == usual.split("\n")[1:]
        assert len(frames) == len(positions) and sum(map(len, shared)) <= room


def test_a_game_whose_grid_fails_is_shown_as_text():
    class Faulty(ConnectFour):
        grid = property(lambda self: 1 / 0)

    [[head, *_]] = films.Films().frames([Faulty()])
    assert "Faulty(columns=" in head


def test_the_folder_has_the_same_files_and_bytes_each_time(result, root, tmp_path):
    def contents(folder):
        files = filter(lambda path: path.is_file(), folder.rglob("*"))
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    again = contents(result.save(tmp_path))
    assert again == contents(root / SUB_PATH)
    tables = {"standings.csv", "cross-table.csv", "games.csv"}
    assert set(again) == {
        "index.html",
        "ratings.svg",
        *tables,
        *(f"games/{n}.sgf" for n in range(4)),
    }


@pytest.mark.parametrize(
    "reason",
    [
        "ran out of time (1 s)",
        "used more than 1,024 MB of memory",
        "raised TypeError: unsupported operand type(s) for /: 'a' and 'b' (in <lambda>, line 2)",
        "raised TypeError: Bot.next_move() takes 1 positional argument but 2 were given",
        "raised KeyError: (4, 4) (in score, line 12)",
        "raised FileNotFoundError: [Errno 2] No such file or directory: 'book.json'",
        "could not be loaded: it raised SyntaxError: invalid syntax (bot.py, line 1)",
        "played an illegal move: Bot.next_move returned None. Is a `return` missing?",
        "ended without an answer (exit code 1): Segmentation fault",
    ],
)
def test_a_plain_reason_is_given_whole(reason):
    assert public_reason(reason) == reason


@pytest.mark.parametrize(
    "message",
    [
        "[Errno 2] No such file or directory: '/home/secret name/book.json'",
        r"cannot open C:\Users\secret\book.txt",
        "cannot import name 'x' from 'y' (/srv/secret/y.py)",
        "secret = weights[3]",
        "return secret",
        "failed at 'if secret > 3:'",
        'Traceback (most recent call last): File "bot.py", line 3, in f secret',
        '"""A secret plan.""" import random',
        "secret(board, 3)",
        "self.secret is 3",
        "Assertion `secret > 0 && depth' failed.",
    ],
)
def test_code_and_paths_are_left_out_of_a_reason(message):
    reason = public_reason(f"raised OSError: {message} (in f, line 3)")
    assert "secret" not in reason
    assert reason.startswith("raised OSError") and reason.endswith("… (in f, line 3)")


@pytest.mark.slow
def test_a_real_tournament_shows_no_source_and_blames_no_opening(page, tmp_path):
    (tmp_path / "leaky.py").write_text(
        "from gomoku_edu import Controller\n"
        "class Leaky(Controller):\n"
        "    def next_move(self, game):\n"
        "        SECRET = 1\n"
        "        raise ValueError(open(__file__).read())\n"
    )
    bots = {"a": DumbAI, "b": DumbAI, "leaky": tmp_path / "leaky.py"}
    opening = "a9 a1 b9 i1 c9 e1 d9 g1"  # X then wins at once
    result = tournament(bots, openings=[opening], seconds=20, progress=False)
    assert "SECRET" in result.games[3].forfeit
    index = result.save(tmp_path / "out") / "index.html"
    assert "SECRET" not in index.read_text("utf-8")
    page.goto(f"{index.as_uri()}#game=0")
    expect(page.get_by_role("status")).to_have_text("Move 9 of 9: X e9.")
    expect(page.locator("section.note")).to_have_count(0)
    page.get_by_role("link", name="Cross table").click()
    expect(page.locator("li").first).to_contain_text("raised ValueError … (in next_move, line 5)")
