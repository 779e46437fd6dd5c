"""The headings, points and paragraphs of a text in plain words, and what each heading announces."""

import re
from dataclasses import dataclass
from typing import Literal

from indexer.words import words

HeadingTopic = Literal["features", "other"]

_FEATURE_WORDS = frozenset(
    words(
        """alternatives approach components concept description design detail details elements embodiment
        embodiments feature features idea implementation invention new novel novelty proposal solution
        summary variants work works"""
    )
)
# These settle a heading's topic whatever follows them: "Problems with today's kettles".
_LEADING_WORDS = frozenset(
    words(
        """advantages background benefits drawbacks existing inventor inventors motivation prior problem
        problems results testing tests title why"""
    )
)
# These might name a part, as in "Field coil", so they count only among their own kind.
_OTHER_WORDS = _LEADING_WORDS | frozenset(
    words(
        """advantage author authors challenge commercial confidential contact current date department
        disclosures docket evaluation evidence experiment experimental experiments field funding keywords
        known market need next note notes previous prototype publications questions references related
        result signature signatures state status submitted test trial trials validation witness
        witnesses"""
    )
)
_PLAIN_WORDS = frozenset(
    words(
        """a and applications art be bench brief by data detailed disclosure do does far field form from
        how in is it key lab main my of open our potential proposed s so solutions solve solved statement
        steps technical technology the this to we what you"""
    )
)

_POINT = re.compile(
    r"(?:[-–—•*·▪◦●○‣]|o(?= [A-Z])|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)]|\d\.\d(?= [A-Z])) +"
)
_LABEL = re.compile(r"([A-Z][\w /&'’()-]{1,45}?)(?::| [-–—]) +(?=\S)")
FINITE_VERB = re.compile(r"\b(?:is|are|has|can|will|[a-z]{2,}[^s\W]s (?:the|an?|it|its|each))\b")


@dataclass
class Block:
    kind: Literal["heading", "point", "prose"]
    text: str
    """On one line, and without its bullet or number."""

    @property
    def label(self) -> str:
        """A heading's own text, or the words that open a block such as "Problem: kettles boil dry"."""
        label = _LABEL.match(self.text)
        return self.text if self.kind == "heading" else label[1] if label else ""

    @property
    def body(self) -> str:
        """Without a label that names a topic."""
        return _LABEL.sub("", self.text, count=1) if topic(self.label) else self.text


def topic(heading: str) -> HeadingTopic | None:
    """None for a heading of the author's own, such as the name of a part."""
    found = [word for word in words(heading) if not word.isdigit()]
    telling = [word for word in found if word not in _PLAIN_WORDS]
    if found[-2:] in (["invention", "disclosure"], ["disclosure", "form"]):
        return None
    if telling[:1] and telling[0] in _LEADING_WORDS:
        return "features" if "solution" in found and "and" in found else "other"
    if not (_FEATURE_WORDS | _OTHER_WORDS).issuperset(telling):
        return "other" if found[:2] in (["test", "notes"], ["test", "results"]) else None
    if _OTHER_WORDS.intersection(telling) or found[:1] == ["field"] or found[-1:] == ["field"]:
        return "other"
    return "features" if telling else None


def outline(text: str) -> list[Block]:
    lines = [line.strip() for line in text.splitlines()]
    blocks: list[Block] = []
    running: Block | None = None  # the block that a line may continue
    for index, marked in enumerate(lines):
        line = marked.lstrip("#").replace("**", "").replace("__", "").strip()
        point = _POINT.match(line)
        rest = line[point.end() :] if point else line
        if not re.search(r"\w", line):
            running = None
        elif (point or _is_finished(running, line)) and _is_heading(
            marked, rest, lines[index + 1 : index + 3], first=not index
        ):
            blocks.append(Block("heading", rest.rstrip(":")))
            running = None
        elif running and not point and _continues(running, line):
            running.text += f" {line}"
        else:
            running = Block("point" if point else "prose", rest)
            blocks.append(running)
    return blocks


def _is_finished(block: Block | None, line: str) -> bool:
    """A labelled block, such as "Title: Kettle", often has no full stop."""
    return not block or block.text.endswith((".", "!", "?", ":")) or bool(block.label and line[0].isupper())


def _continues(block: Block, line: str) -> bool:
    label = _LABEL.match(line)
    if label and topic(label[1]):
        return False
    stands_apart = block.kind == "point" or block.label or label
    return not (stands_apart and line[0].isupper() and _is_finished(block, line))


def _is_heading(line: str, text: str, following: list[str], *, first: bool) -> bool:
    """Takes the line as written, its text without markup or number, and the next two lines."""
    if line.startswith("#") or (line.startswith("**") and line.rstrip(":").endswith("**")):
        return True
    count, next_line = len(text.split()), next(filter(None, following), "")
    if not next_line or text.endswith((".", ",", ";", "!")) or not text[:1].isupper() or _LABEL.match(text):
        return False
    if following[0][:1].islower() and not _POINT.match(next_line):
        return False
    if text.endswith((":", "?")):
        return count <= (12 if topic(text) else 4)
    if _POINT.match(line):
        return count <= 6 and (text.isupper() or (line[0].isdigit() and bool(topic(text))))
    most = 14 if first and not following[0] else 8 if first else 5
    return (count <= 10 and bool(topic(text))) or (count <= most and not FINITE_VERB.search(text))
