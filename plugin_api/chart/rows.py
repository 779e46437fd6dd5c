"""A chart's rows: which claims it has, their elements, and a label for each."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from indexer.claims.disclosures import Statement, statements
from indexer.claims.elements import Limitation, as_limitations, limitations
from indexer.claims.pasting import pasted_claims
from indexer.claims.references import find_reference
from indexer.claims.sets import Claim, FullClaim, chosen_claims, live_claims
from indexer.errors import InputError
from indexer.records.pictures import PICTURE
from indexer.stores.reading import StoreReader
from plugin_api.api.chart import MAX_ELEMENTS, Element, Split, SplitRequest
from plugin_api.chart.antecedents import antecedents
from plugin_api.chart.wanted import Wanted
from plugin_api.search.subject import UNREAD_PICTURE, Subject, resolve_subject

_AS_IN = re.compile(r" (?:according to |as \w+ (?:in|by) |of )(?:any )?(?:one )?(?:of )?(?:the )?$")


def split_claims(request: SplitRequest, store: StoreReader) -> Split:
    return subject_and_split(request, store)[1]


def subject_and_split(request: SplitRequest, store: StoreReader) -> tuple[Subject, Split]:
    number = request.claim_numbers[0] if request.claim_numbers else request.claim_number
    subject = resolve_subject(request.model_copy(update={"claim_number": number}), store)
    if not subject.claim:
        raise InputError("Give a claim or a patent to chart.")
    return subject, _split(request, subject)


def _split(request: SplitRequest, subject: Subject) -> Split:
    texts = subject.claim_set
    asked = chosen_claims(texts, request.claim_numbers) if request.claim_numbers and texts else subject.claims
    disclosure = subject.disclosure or not (subject.numbered or pasted_claims(asked[0].text))
    said = statements(asked[0].text) if disclosure else []
    warnings = list(subject.warnings)
    own = {link.number: link for claim in asked for link in claim.chain}
    wants_dependents = request.claim_number == "all" if request.dependents is None else request.dependents
    added = _dependents(texts, asked) if wants_dependents else {}
    rows = _rows(request, dict(sorted((added | own).items())), _features(said, request.keep))
    if request.dependents is None and sum(map(len, rows.values())) > MAX_ELEMENTS and added:
        warnings.append(
            f"The dependent claims are left out: with them there are over {MAX_ELEMENTS} elements."
        )
        rows = {number: split for number, split in rows.items() if number in own}
    if (count := sum(map(len, rows.values()))) > MAX_ELEMENTS:
        raise InputError(f"The claim splits into {count:,} elements; the limit is {MAX_ELEMENTS}.")
    adding = {*added, *(claim.number for claim in asked if claim.limitation)}
    elements = [
        Element(
            label=label,
            text=row.text,
            claim=number,
            added=number in adding,
            depends_on=next((n for n in (added | own)[number].refers if n in rows), None),
            refers_to=list((added | own)[number].refers),
            known=row.known,
        )
        for number, split in rows.items()
        for row, label in zip(split, _labels(number, split, disclosure=disclosure), strict=True)
    ]
    claims = [shown for claim in asked if (shown := subject.searched_claim(claim))]
    charted = "\n".join(element.text for element in elements)
    if PICTURE in charted and UNREAD_PICTURE not in warnings:
        warnings.append(UNREAD_PICTURE)
    return Split(
        claim=claims[0],
        claims=claims,
        disclosure=disclosure,
        elements=elements,
        omitted=list(dict.fromkeys(one.text for one in said if one.text not in charted)),
        warnings=warnings,
    )


def _features(said: Sequence[Statement], keep: Sequence[str]) -> list[Limitation]:
    """A disclosure's rows. Where a chart cannot hold so many, neighbours share a row."""
    keep = [" ".join(text.split()) for text in keep]
    for text in keep:
        if not any(text in one.text for one in said):
            raise InputError(f"“{text}” cannot be kept: no heading or sentence of a disclosure has it.")
    texts = [one.text for one in said if one.is_feature or any(text in one.text for text in keep)]
    size = math.ceil(len(texts) / MAX_ELEMENTS) or 1
    return [Limitation(" ".join(texts[start : start + size])) for start in range(0, len(texts), size)]


def wanted_elements(elements: Sequence[Element]) -> list[Wanted]:
    """Each element with its antecedents, from the rows above it in its own claim and those it depends on."""
    above: dict[int | None, list[int]] = {}
    wanted = []
    for index, element in enumerate(elements):
        earlier = above.setdefault(element.claim, list(above.get(element.depends_on or 0, ())))
        text, named = _without_reference(element)
        wanted.append(row := Wanted(text, antecedents(text, [elements[i].text for i in earlier])))
        rows = next((above[number] for number in named if number in above and number != element.claim), [])
        row.stands_for = {i: elements[i].label for i in rows}
        row.names_absent_claim = bool(named and not rows)
        earlier.append(index)
    return wanted


def _without_reference(element: Element) -> tuple[str, tuple[int, ...]]:
    """Also the claims that it names. In a claim that depends on none, "a prior claim" may be an insurer's."""
    found = find_reference(text := element.text, element.claim or 1, element.depends_on or 1)
    if found and (element.refers_to or text[found.end - 1].isdigit()):
        return _AS_IN.sub("", text[: found.start]) + text[found.end :], found.claims
    return text, ()


def _dependents(texts: Sequence[str], asked: Sequence[FullClaim]) -> dict[int, Claim]:
    """The claims that narrow those asked for, directly or through others."""
    reached = {claim.number for claim in asked}
    found = {}
    for claim in live_claims(texts):
        if claim.dependent and claim.number not in reached and reached.intersection(claim.refers):
            reached.add(claim.number)
            found[claim.number] = claim
    return found


def _rows(
    request: SplitRequest, claims: dict[int, Claim], features: list[Limitation]
) -> dict[int, list[Limitation]]:
    texts = {
        n: claim.limitation if claim.limitation and claims.keys() & {*claim.refers} else claim.text
        for n, claim in claims.items()
    }
    if unknown := request.splits.keys() - claims.keys():
        raise InputError(f"A split is given for claim {min(unknown)}, which is not in this chart.")
    edited = _by_claim(request.elements, texts) if request.elements else request.splits
    rows = {}
    for number, text in texts.items():
        if number in edited:
            rows[number] = as_limitations([" ".join(row.split()) for row in edited[number]])
        elif not request.elements:
            rows[number] = features or limitations(text)
    return rows


def _by_claim(elements: Sequence[str], texts: dict[int, str]) -> dict[int, list[str]]:
    """A reworded element belongs to the same claim as the one before it."""
    flat = {number: " ".join(text.split()) for number, text in texts.items()}
    number = next(iter(flat))
    split: dict[int, list[str]] = {}
    for text in (" ".join(text.split()) for text in elements):
        if text not in flat[number]:
            number = next((n for n, part in flat.items() if n > number and text in part), number)
        split.setdefault(number, []).append(text)
    return split


def _labels(number: int, rows: Sequence[Limitation], *, disclosure: bool) -> list[str]:
    if disclosure:
        return [f"F{count}" for count in range(1, len(rows) + 1)]
    if any(row.step for row in rows):
        return list(_labels_with_steps(number, rows))
    letters = (divmod(index, len(ascii_lowercase)) for index in range(len(rows)))
    return [f"{number}{ascii_lowercase[letter] * (rounds + 1)}" for rounds, letter in letters]


def _labels_with_steps(number: int, rows: Sequence[Limitation]) -> Iterator[str]:
    """Letters of ours would be taken for the claim's own, so the rows that have none are numbered."""
    seen: Counter[str] = Counter()
    outer: list[str] = []
    for row in rows:
        if not row.step:
            seen[""] += 1
            yield f"{number}.{seen['']}"
            continue
        level = next((i for i, step in enumerate(outer) if _same_series(step, row.step)), len(outer))
        outer[level:] = [row.step]
        label = f"{number}({')('.join(outer)})"
        seen[label] += 1
        yield label if seen[label] == 1 else f"{label}.{seen[label]}"


def _same_series(earlier: str, step: str) -> bool:
    """Whether (c) follows (b), or (ii) follows (i), as against (i) opening a list within (b)."""
    if len(earlier) == len(step) == 1 and ord(step) == ord(earlier) + 1:
        return True
    shapes = [re.sub(r"\d+", "1", re.sub("^[ivx]+$", "I", one)) for one in (earlier, step)]
    return re.sub("[a-z]", "a", shapes[0]) == re.sub("[a-z]", "a", shapes[1])
