"""Our style sheets share one notebook page, so none may reach another part's elements."""

import re
from pathlib import Path

import pytest

import gomoku_edu

PACKAGE = Path(gomoku_edu.__file__).parent
# Where each part's styles and elements are written. A file belongs to the first that fits.
PARTS = {
    "labs": r"widgets/(\w+_lab/|practice/|common/(labs|controls))",
    "stage": r"widgets/(play/|replay/|board/|common/stage)",
    "explorer": r"widgets/explorer/",
    "panel": r"widgets/common/",
    "report": r"feedback/",
    "pictures": r"drawing/",
    "tournament": r"course/tournament/",
    "site": r"course/site/",
}
BUILT_ON = {"labs": {"panel"}, "stage": {"panel"}, "explorer": {"panel"}}
CLASS = r"(?<![-#\w])ge-[a-z-]+"


def texts_of(part):
    for file in sorted(PACKAGE.rglob("*")):
        name = file.relative_to(PACKAGE).as_posix()
        owner = next((each for each, start in PARTS.items() if re.match(start, name)), None)
        if owner == part and file.suffix in (".css", ".py", ".js", ".html"):
            text = file.read_text("utf-8")
            # A script may look for another part's element on purpose.
            yield re.sub(r"\.ge-[a-z-]+", "", text) if file.suffix == ".js" else text


def selectors(text):
    """Each rule's selectors, with a list inside :is() or :where() written out."""
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    waiting = re.findall(r"""([^{}"'\n]*\.ge-(?:[^{}"'\n]|"\w+"\])*)\{""", text)
    while waiting:
        rule = re.sub(r":not\([^()]*\)", "", waiting.pop())
        if inner := re.search(r":(?:is|where|has)\(([^()]*)\)", rule):
            before, after = rule[: inner.start()], rule[inner.end() :]
            waiting += [before + each + after for each in inner[1].split(",")]
        else:
            yield from map(str.strip, rule.split(","))


def reaching(texts, classes):
    """The selectors that ask for nothing but these classes."""
    return sorted(
        selector
        for text in texts
        for selector in selectors(text)
        if (asked := set(re.findall(r"\.([a-zA-Z][\w-]*)", selector)) - {"ge"})
        and asked <= classes
        and "[data-" not in selector
    )


def test_a_shared_class_is_noticed():
    sheet = ".ge-a { x: y }\n.ge-b .ge-a, :is(.ge-c, .ge-a) svg { x: y }\n.ge-a.cut { x: y }"
    assert reaching([sheet], {"ge-a"}) == [".ge-a", ".ge-a svg"]


@pytest.mark.parametrize("part", PARTS)
def test_no_rule_fits_the_elements_of_another_part(part):
    found = {}
    for other in PARTS:
        if other != part and part not in BUILT_ON.get(other, ()):
            classes = {name for text in texts_of(other) for name in re.findall(CLASS, text)}
            found[other] = set(reaching(texts_of(part), classes))
    assert {other: rules for other, rules in found.items() if rules} == {}
