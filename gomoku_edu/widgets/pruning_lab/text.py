"""What the pruning lab says."""

from html import escape

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.charts.growth import look_of
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.labs.savings import Count, Meter, Setting, Survey, roughly
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.values import value_text

SAFE, RISKY, CHANGED = (
    "✓ never changes the value",
    "⚠ can change the value",
    "✗ changes the value here",
)
_MARKERS = {"s": "■", "D": "◆", "o": "●", "^": "▲", "v": "▼"}
_COLOURS = {light: name for name, light, _ in theme.PALETTE}


def table_rows(survey: Survey, chosen: Setting, depth: int) -> list[list[str]]:
    """A heading, and then a row for each rung of the ladder."""
    board = survey.board
    rows = [[f"Depth {depth}", "Nodes", "Saving", f"Value for {board.to_move}", "Move", "Safe?"]]
    before: tuple[Setting, Count] | None = None
    for name, setting in chosen.ladder():
        count = survey.count(setting, depth)
        result = count.result or survey.answer(setting.radius, depth)
        answer = [value_text(result.value), board.move_name(result.move)] if result else ["?", "?"]
        saving, safety = "", ""
        if before:
            saving, safety = _saving(before[1], count), SAFE
            if setting.radius != before[0].radius:
                safety = CHANGED if missed(survey, chosen, depth) else RISKY
        rows.append([name, str(count), saving, *answer, safety])
        before = setting, count
    return rows


def _saving(before: Count, after: Count) -> str:
    times, about = before.nodes / after.nodes, "≈ " * (before.projected or after.projected)
    if 0.99 < times < 1.01:
        return "?" if about else "none" if times == 1 else "under 1%"
    if times >= 2:
        return f"{about}{roughly(times)} times fewer"
    return f"{about}{abs(1 - 1 / times):.0%} {'fewer' if times > 1 else 'more'}"


def missed(survey: Survey, chosen: Setting, depth: int) -> SearchResult | None:
    """The answer with all moves, if leaving some out is known to change the value."""
    narrow, full = survey.answer(chosen.radius, depth), survey.answer(None, depth)
    return full if narrow and full and narrow.value != full.value else None


def notes(survey: Survey, chosen: Setting, depth: int) -> list[str]:
    """What the board and the chart show, and anything surprising in the table."""
    board, full = survey.board, missed(survey, chosen, depth)
    b, legal = len(chosen.moves(board)), len(board.legal_moves())
    texts = [
        f"{b} of {legal} moves are considered (dots). The grey curves count leaves as if that "
        "never changed."
    ]
    if full is not None:
        move, value = board.move_name(full.move), value_text(full.value)
        how = f"{board.to_move} plays {move} (dashed box)"
        narrow = survey.answer(chosen.radius, depth)
        if narrow and narrow.move == full.move:
            how = f"{move} is still best, but a distant move matters later on"
        texts.append(f"With all moves the value is {value}: {how}.")
    if survey.answer(None, depth) and survey.count(Setting(), depth).projected:
        texts.append("A projected row shows the value that alpha-beta found with the same moves.")
    if chosen.table and depth < 4:
        texts.append("Orders of moves first meet after 3 plies, so the table helps from depth 4.")
    return texts


def chart_html(chart: Picture) -> str:
    label = escape(chart.description)
    key = '<div class="ge-note">╌ bᵈ &ensp;–·– Knuth–Moore bound &ensp;○ projected</div>'
    return f'<div class="ge-chart" role="img" aria-label="{label}">{chart.svg}</div>{key}'


def table_html(rows: list[list[str]]) -> str:
    """The table is the chart's key too. A narrow screen shows signs, and explains them below."""
    styles = {SAFE: "ge-good", RISKY: "ge-o", CHANGED: "ge-bad"}
    head = "".join(f'<th scope="col">{text}</th>' for text in rows[0])
    body = ""
    for name, *cells, safety in rows[1:]:
        colour, marker = look_of(name)
        name = f'<span style="color:var(--ge-{_COLOURS[colour]})">{_MARKERS[marker]}</span> {name}'
        cells.append(f'<b class="{styles.get(safety, "")}">{safety[:1]}{_wordy(safety[1:])}</b>')
        body += (
            f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        )
    body = body.replace(" (projected)", _wordy(" (projected)"))
    body = body.replace(" times ", "× ").replace("≈ ", "≈&nbsp;")
    signs = [safety for safety in styles if any(row[-1] == safety for row in rows)]
    key = " &ensp;".join(f'<b class="{styles[safety]}">{safety}</b>' for safety in signs)
    table = f'<table class="ge-savings"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="ge-scroll">{table}</div><div class="ge-signs">{key}</div>'


def _wordy(text: str) -> str:
    return f'<span class="ge-wordy">{text}</span>'


def progress_html(meter: Meter | None, seconds: float) -> str:
    if meter is None:
        return "Searching…"
    share = min(meter.nodes / meter.expected, 0.99)
    name = meter.setting.ladder()[-1][0].removeprefix("+ ").capitalize()
    return (
        f'<progress value="{share:.3f}" aria-label="Progress"></progress> {name}, depth '
        f"{meter.depth}: {meter.nodes:,} nodes of {Count(meter.expected)}, {seconds:.0f} s"
    )
