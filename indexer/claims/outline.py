"""The headings, points and paragraphs of a text in plain words, in any language."""

import re
from dataclasses import dataclass
from typing import Literal

from indexer.claims.sentences import FINITE_VERB, sentences

_POINT = re.compile(
    r"(?:[-–—•*·▪◦●○‣]|o(?= [A-Z])|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)]|\d\.\d(?= [A-Z])) +"
    r"|[（(]?\d{1,2}[.．、）)](?=[^\x00-\x7f])"
)
BACKGROUND = (
    r"(?:(?:technical |the )?(?:background|problems?)|prior art|related (?:art|work)|state of the art)"
    r"(?: of (?:the )?invention| art| statement| to be solved)?"
    r"|what problem [\w ]{1,40}\?|stand der technik|背景技[术術]|従来技術|배경 ?기술"
)
FORM_FIELD = (
    r"title(?: of (?:the )?invention)?|(?:inventor|author|signature)(?:s|\(s\))?|witness(?:es)?|signed"
    r"|department|date|from|sent|to|cc|(?:best |kind )?regards|(?:yours )?sincerely"
)
TOPIC = (
    r"(?:(?:our|the|proposed|technical|brief|detailed|key|main|novel) ){0,2}(?:solution|idea|invention"
    r"|summary|description|concept|approach|features?|points|advantages|how it works)"
    r"(?: of (?:the )?invention)?"
)
_KNOWN = rf"(?i:{BACKGROUND}|{FORM_FIELD}|{TOPIC})"
# In a form that is printed as a table, only a space parts a field's name from its text.
_LABEL = re.compile(rf"((?=[A-Z]){_KNOWN})(?::| [-–—]|(?= (?:An?|The|It|We|Our) [a-z])) +")
_ANY_LABEL = re.compile(r"[A-Z][\w /&'’()-]{1,45}: ")
_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")
_WIDEST_PRINTED_LINE = 130


@dataclass
class Block:
    kind: Literal["heading", "label", "point", "prose"]
    """A label is a heading on the line of its text: "Problem: kettles boil dry"."""
    text: str
    """On one line, and without its bullet or number."""

    @property
    def is_heading(self) -> bool:
        return self.kind in ("heading", "label")


def outline(text: str) -> list[Block]:
    lines = [line.strip() for line in text.splitlines()]
    widest = max(map(len, lines), default=0)
    blocks: list[Block] = []
    above = ""  # The line before, unless that was blank or a heading.
    for marked, below in zip(lines, [*lines[1:], ""], strict=False):
        line = marked.lstrip("#").replace("**", "").replace("__", "").strip()
        point = _POINT.match(line)
        line = line[point.end() :] if point else line
        if not re.search(r"\w", line):
            line = ""
        elif re.fullmatch(r"#.*|\*\*[^*]*[^*.]\*\*:?", marked) or _names_a_section(line, below):
            blocks.append(Block("heading", line.rstrip(":：")))
            line = ""
        elif label := _LABEL.match(line):
            blocks += [Block("label", label[1]), Block("point" if point else "prose", line[label.end() :])]
        elif above and not point and _continues(above, line, widest):
            blocks[-1].text += f" {line}"
        else:
            blocks.append(Block("point" if point else "prose", line))
        above = line
    for index, block in enumerate(blocks[:-1]):
        if not block.is_heading and _heads(block, blocks[index - 1] if index else None, blocks[index + 1]):
            block.kind = "heading"
    return blocks


def _names_a_section(line: str, below: str) -> bool:
    wraps = below[:1].islower() and not _POINT.match(below)
    known = re.fullmatch(rf"{_KNOWN}[:：,]?", line)
    return bool(known) and not line[0].islower() and not wraps


def _continues(above: str, line: str, widest: int) -> bool:
    """Whether a margin or a list within the sentence broke the line, and not the author."""
    if line[0].islower() or above.endswith((",", ";", "，", "；", "、")):
        return True
    if above.endswith(_ENDS) or _ANY_LABEL.match(line):
        return False
    full = widest < _WIDEST_PRINTED_LINE and len(above) > 0.7 * widest and len(above.encode()) > 45
    return full or bool(re.search(r" (?:an?|the|of|and|or|to|in|with|by|for|is|are)$", above))


def _heads(block: Block, previous: Block | None, following: Block) -> bool:
    """A question, or a few words that are no sentence, as the title or above a text."""
    text = block.text
    if text.endswith(("?", "？")):
        return len(text) < 150 and len(sentences(text)) == 1
    short = len(text.split()) <= (6 if previous else 10) and len(text.encode()) <= 75
    if not short or re.search(r"[.!;,。！；，]$|[:：].", text) or FINITE_VERB.search(text):
        return False
    if block.kind == "point":
        return following.kind == "prose" and not (previous and previous.kind == "point")
    return not previous or following.kind == "point" or following.text.endswith(_ENDS)
