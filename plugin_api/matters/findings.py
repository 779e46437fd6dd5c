"""Which row a finding belongs to, and whether its quotations were checked.

A finding's key names its row by the row's words. Claims repeat each other's words, so a `row` entry notes
which row has taken them, and any other row adds its place: "a valve [claim 13]".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from typing import Any, Literal

from indexer.stores.reading import StoreReader
from plugin_api.actor import current_actor
from plugin_api.api.chart import Element
from plugin_api.api.findings import CitedPassage, Review
from plugin_api.api.matters import EntryKey
from plugin_api.chart.quotations import text_of
from plugin_api.matters import database
from plugin_api.matters.table import Entries

KINDS = ("verdict", "remark", "citation")

_WITH_PLACE = re.compile(r"(.*) \[claim (\d+)(?:, \d+ of \d+)?(?:, once \d+)?\]", re.DOTALL)


def row_names(matter: str, elements: Sequence[Element]) -> list[str]:
    """Each row's name in the keys of findings. Findings that have only words are tied to their row here."""
    alike = Counter((element.claim, element.text) for element in elements)
    repeated = {text for text, count in Counter(one.text for one in elements).items() if count > 1}
    seen: Counter[tuple[int | None, str]] = Counter()
    names = []
    with database.writing(matter) as entries:
        used, taken = _used_names(entries), entries.of_kind("row")
        renumbered = _renumbered(elements, entries) if used else {}
        for element in elements:
            row = (element.claim, element.text)
            seen[row] += 1
            place = f"claim {element.claim}" + f", {seen[row]} of {alike[row]}" * (alike[row] > 1)
            place += f", once {renumbered[element.claim]}" if element.claim in renumbered else ""
            with_place = f"{element.text} [{place}]"
            is_free = (element.text,) not in taken and with_place not in used
            if is_free and element.text in used:
                taken[element.text,] = entries.put(("row", element.text), place).value
                entries.put(("guessed_row", element.text), element.text in repeated or None)
            elif is_free and element.text not in repeated:
                taken[element.text,] = place
            names.append(element.text if taken.get((element.text,)) == place else with_place)
    return names


def _renumbered(elements: Sequence[Element], entries: Entries) -> dict[int | None, str]:
    """For a claim that has taken another's number, the number that its preamble was first seen under."""
    preambles: dict[int | None, str] = {}
    for row in elements:
        inherited = preambles.get(row.depends_on) if row.depends_on else None
        preambles.setdefault(row.claim, inherited or _digest(row.text))
    noted, found = entries.of_kind("preamble"), {}
    for claim, preamble in preambles.items():
        key = (str(claim),)
        earlier = next((number for (number,), other in noted.items() if other == preamble), None)
        if earlier and noted.get(key, preamble) != preamble:
            found[claim] = earlier
        elif noted.get(key) != preamble:
            entries.put(("preamble", *key), preamble)
    return found


def on_guessed_rows(entries: Entries) -> list[tuple[str, str]]:
    """Those that name only words which several rows have, and that the user has not changed since."""
    guessed = {key[1]: entries.row(key).revision for key in entries.keys_of("guessed_row")}
    if not guessed:
        return []
    changed = {(one.key[1], one.key[2]): one.revision for one in entries.since(0, KINDS)}
    return [cell for cell, revision in changed.items() if revision < guessed.get(cell[1], 0)]


def settle_names(entries: Entries) -> bool:
    """Frees the names that no finding has any more, and tells whether there is any finding."""
    used, taken = _used_names(entries), {name for _, name in entries.keys_of("row")}
    for name in taken - used:
        entries.put(("row", name), None)
    return bool(used)


def claim_and_words(name: str, entries: Entries) -> tuple[int | None, str]:
    """What a row's name stands for. The claim of a finding that never had a row is not known."""
    place = entries.get("row", name)
    found = _WITH_PLACE.fullmatch(f"{name} [{place}]" if place else name)
    return (int(found[2]), found[1]) if found else (None, name)


def reviews(entries: Entries) -> dict[tuple[str, str], Review]:
    """By document and the row's name."""
    found: dict[tuple[str, str], Review] = defaultdict(Review)
    rows = entries.since(0, KINDS)
    with_suggestion = {row.key[1:3] for row in rows if row.suggested}
    for row in rows:
        kind, document, name, *_ = row.key
        review = found[document, name]
        review.suggested = (document, name) in with_suggestion
        if kind == "citation":
            cited = CitedPassage(**row.value, suggested=row.suggested)
            if passage := _quotation(row.value):
                cited.check = entries.get(*_quoted_key(document, passage)) or "unchecked"
            review.citations.append(cited)
        else:
            field: Literal["verdict", "comment"] = "verdict" if kind == "verdict" else "comment"
            setattr(review, field, row.value)
            review.confirmed += [field] * (review.suggested and not row.suggested)
        if not row.suggested:
            review.by, review.at = row.by, row.at
    return {cell: one for cell, one in found.items() if one.verdict or one.comment or one.cited}


def refused_quotations(
    matter: str, changes: Sequence[tuple[EntryKey, Any]], open_store: Callable[[], StoreReader]
) -> dict[int, str]:
    """Checks the quotations among these changes, and gives the reason for each that fails, by its place.

    One that the matter already had as unchecked is never refused, so that it can be moved or put back.
    An assistant's is refused unless it passes the check now.
    """
    if not any(key[0] == "citation" for key, _ in changes):
        return {}
    text = cache(lambda document: text_of(document, open_store))
    checked, refused, is_assistant = set(), {}, current_actor().is_assistant
    for place, (key, value) in enumerate(changes):
        passage = _quotation(value) if key[0] == "citation" and key[1:] else ""
        if passage and (document := text(key[1])):
            if reason := document.fault(passage):
                refused[place] = (_quoted_key(key[1], passage), reason)
            else:
                checked.add(_quoted_key(key[1], passage))
        elif passage and is_assistant:
            reason = f"The store cannot give {key[1]}, so the quotation cannot be checked."
            refused[place] = (_quoted_key(key[1], passage), reason)
    with database.writing(matter) as entries:
        for (id, *_), citation in entries.of_kind("citation").items():
            if (passage := _quotation(citation)) and not entries.get(*_quoted_key(id, passage)):
                entries.put(_quoted_key(id, passage), "unchecked")
        for key in checked:
            entries.put(key, "checked")
        return {
            place: why
            for place, (key, why) in refused.items()
            if is_assistant or entries.get(*key) != "unchecked"
        }


def _used_names(entries: Entries) -> set[str]:
    return {key[2] for kind in KINDS for key in entries.keys_of(kind)}


def _quotation(citation: Any) -> str:
    """Its passage, if that has to stand in the document."""
    passage = citation.get("passage") if isinstance(citation, Mapping) and not citation.get("source") else ""
    return passage if isinstance(passage, str) else ""


def _quoted_key(document: str, passage: str) -> EntryKey:
    return "quoted", document, _digest(passage)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]
