"""What a field shows. Most keep their last result in the file, but some leave it to Word."""

import re
from collections import Counter
from dataclasses import dataclass

from indexer.readers.wordml import symbols
from indexer.readers.wordml.lists import formatted
from indexer.readers.wordml.parts import Element, W, find, is_on, value
from indexer.records.pictures import PICTURE

_FORMATS = {
    "alphabetic": "lowerLetter", "ALPHABETIC": "upperLetter", "roman": "lowerRoman", "ROMAN": "upperRoman"
}  # fmt: skip


@dataclass
class Field:
    start: Element
    """Its opening mark, which has the state of a form's checkbox or list."""
    code: str = ""
    result_at: int | None = None
    """Where its result begins among the stretches of its paragraph, once the code has ended."""
    is_left_out: bool = False
    """Something in it is struck out, hidden or deleted."""

    @property
    def name(self) -> str:
        return next(iter(self.code.upper().split()), "")

    @property
    def argument(self) -> str:
        return next(iter(self.code.split()[1:]), "")

    @property
    def cites_a_number(self) -> bool:
        """Whether it shows the list number of the paragraph that has the bookmark `argument`."""
        return self.name == "REF" and bool(re.search(r"\\[rnw]\b", self.code, re.IGNORECASE))

    def switch(self, letter: str) -> str:
        found = re.search(rf'\\{letter}\s*(?:"([^"]*)"|([^\s\\]+))', self.code, re.IGNORECASE)
        return found[1] or found[2] or "" if found else ""


class FieldResults:
    def __init__(self) -> None:
        self._counts = Counter[str]()

    def missing(self, field: Field, kept: str, *, opens_paragraph: bool) -> str:
        """What the field shows besides `kept`, which is its result in the file."""
        name, form = field.name, find(field.start, "ffData")
        if name == "SEQ":
            number = self._count(field, f"SEQ {field.argument.lower()}", field.switch("r") or kept.strip())
            return "" if kept or "\\h" in field.code else number
        if kept:
            return ""
        if name.startswith("AUTONUM") or (name == "LISTNUM" and opens_paragraph):
            return f"{self._count(field, name, field.switch('s'))}. "
        if name == "SYMBOL" and re.fullmatch(r"\d{1,5}|0x[\dA-Fa-f]{1,4}", code := field.argument):
            return symbols.inserted(int(code, 16 if "x" in code else 10), field.switch("f"))
        if name == "FORMCHECKBOX":
            state = find(form, "checkBox/checked")
            return "☒" if is_on(find(form, "checkBox/default") if state is None else state) else "☐"
        if name == "FORMDROPDOWN" and form is not None:
            entries = {str(at): entry.get(f"{W}val") for at, entry in enumerate(form.iter(f"{W}listEntry"))}
            return str(entries.get(value(form, "ddList/result") or value(form, "ddList/default", "0"), ""))
        return PICTURE if name == "EQ" else ""

    def _count(self, field: Field, series: str, given: str) -> str:
        step = "\\c" not in field.code  # which repeats the last number
        self._counts[series] = int(given) if given.isdecimal() else self._counts[series] + step
        number = formatted(self._counts[series], _FORMATS.get(field.switch(r"\*"), ""))
        return re.sub(r"0+", lambda zeros: number.zfill(len(zeros[0])), field.switch("#")) or number
