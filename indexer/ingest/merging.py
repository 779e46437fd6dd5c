"""What the store keeps when a publication arrives that it already has. docs/loading.md gives the rule."""

import re
from datetime import date
from textwrap import shorten
from typing import Any

from indexer.query.tree import DATES
from indexer.records.language import is_english, is_surely_english
from indexer.records.numbers import without_kind
from indexer.records.patent import CONTENT, Paragraph, Patent, Related
from indexer.records.placeholders import is_no_text

TEXTS = ("title", "abstract", "claims", "description")
_RANKS = {"document": 0, "docdb": 1, "table": 2, None: 3}


def merge(stored: Patent, new: Patent, *, cut: bool = False) -> tuple[Patent, list[str]]:
    """The merged record and, for each field in which the two disagree, what was done.

    Each field is decided by itself, and an empty one erases nothing.
    `cut` says that the new record's text is known to stop early.
    """
    if stored == new:
        return stored, []
    if (stored.claims or stored.description) and not (new.claims or new.description or new.sources):
        new = new.model_copy()
        new.mark_source("table")  # beside a full text, a record without one counts as a table's row
    taken, conflicts = [], []
    for name in CONTENT:
        old, given = _value(stored, name), _value(new, name)
        if not given or name == "published_in":
            continue
        outranked = _rank(new, name) < _rank(stored, name)
        if not old and name == "description" and _is_note(new, stored):
            conflicts.append("left out the new description: it is far shorter than the abstract and claims")
        elif not old or _refines(given, old):
            taken.append(name)
        elif old == given or _facts(old, name) == _facts(given, name):
            taken += [] if outranked else [name]
        elif _refines(old, given) or (outranked and _facts(given, name) <= _facts(old, name)):
            continue
        elif why := _reason_to_keep(stored, new, name, cut):
            conflicts.append(f"kept the stored {name}{_shown(old)} against the new{_shown(given)}: {why}")
        else:
            taken.append(name)
            if _source(stored, name) != "docdb" or name in DATES:  # DOCDB has its own spelling of the rest
                conflicts.append(f"replaced the stored {name}{_shown(old)} with the new{_shown(given)}")
    for key in sorted(stored.extra.keys() & new.extra.keys()):
        if stored.extra[key] != new.extra[key]:
            conflicts.append(f"replaced the stored extra {key!r} with the new")
    return combined(stored, new, taken), conflicts


def plain_text(patent: Patent, name: str) -> str:
    """One of `TEXTS` without its case, spacing and punctuation, in which two sources may well differ."""
    return _plain(_text(getattr(patent, name)))


def _reason_to_keep(stored: Patent, new: Patent, name: str, cut: bool) -> str | None:
    # Beside an office's text, a PDF of the same patent has nothing to add, however long or English it is.
    if stored.office and {_source(stored, name), _source(new, name)} == {None, "document"} and not cut:
        return "its source ranks higher" if _source(new, name) else None
    if name in TEXTS:
        if _is_foreign(new, name) and _may_be_english(_text(getattr(stored, name))):
            return "the new one is not in English"
        if name in ("title", "abstract") and _is_foreign(stored, name) and is_surely_english(new.summary):
            return None
    if _rank(new, name) < _rank(stored, name):
        return "its source ranks higher"
    if name == "family" and " of " in str(new.family) and " of " not in str(stored.family):
        return "the new one holds only inside its table"
    if name in ("filed", "priority") and getattr(new, name) == date(getattr(stored, name).year, 1, 1):
        return "the new one is only the year"
    if (
        name in TEXTS[1:]
        and (old := plain_text(stored, name))
        and len(given := plain_text(new, name)) < len(old)
    ):
        if len(given) < len(old) / 2:
            return "the new one is far shorter"
        fewer_claims = name == "claims" and len(new.claims) < len(stored.claims)
        if _source(new, name) and (cut or old.startswith(given) or fewer_claims):
            return "the new one is only a part"
    return None


def _is_note(new: Patent, stored: Patent) -> bool:
    """A description is read in place of the abstract and claims, so a far shorter one would hide them."""
    if new.claims and not _source(new, "description"):
        return False  # a whole publication
    return len(_text(new.description)) < len(_text([stored.abstract, *stored.claims])) / 2


def _is_foreign(patent: Patent, name: str) -> bool:
    """A title is too short to tell by itself, so it is judged with the abstract."""
    text = patent.summary if name == "title" else _text(getattr(patent, name))
    return not is_english(text) or (not patent.english and len(text.split()) < 6)


def _may_be_english(text: str) -> bool:
    return is_english(text) if text.isascii() else is_surely_english(text)


def combined(stored: Patent, new: Patent, taken: list[str]) -> Patent:
    """The stored record with these fields of the new one."""
    taken = taken + ["published_in"] * ("published" in taken)
    giver = {name: new if name in taken else stored for name in CONTENT}
    fields: dict[str, Any] = {name: getattr(giver[name], name) for name in CONTENT}
    fields["sources"] = {name: giver[name].sources[name] for name in CONTENT if name in giver[name].sources}
    if fields["sources"].get("related") == "docdb" != fields["sources"].get("priority"):
        fields["related"] = [_not_before(fields["priority"], link) for link in fields["related"]]
    fields["priority"] = min(
        filter(None, [fields["priority"], *(r.date for r in fields["related"])]), default=None
    )
    read = next((name for name in reversed(TEXTS) if fields[name]), "title")
    fields["language"] = giver[read].language
    if getattr(stored, read) == getattr(new, read):
        fields["language"] = new.language or stored.language
    if fields["borrowed_abstract"] and fields["abstract"] and not _is_foreign(giver["abstract"], "abstract"):
        fields |= {"borrowed_abstract": "", "abstract_from": None}
        fields["sources"] = {name: source for name, source in fields["sources"].items() if fields[name]}
    return stored.model_copy(
        update=fields | {"extra": stored.extra | new.extra, "origin": stored.origin or new.origin}
    )


def _not_before(priority: date | None, link: Related) -> Related:
    """An earlier date in a link would change the priority date."""
    return link.model_copy(update={"date": None}) if priority and link.date and link.date < priority else link


def _value(patent: Patent, name: str) -> Any:
    """A publication's day, month and year are one fact."""
    if name == "title" and is_no_text(patent.title):
        return None
    return patent.published or patent.published_in if name == "published" else getattr(patent, name)


def _source(patent: Patent, name: str) -> str | None:
    return patent.sources.get("published_in" if name == "published" and not patent.published else name)


def _rank(patent: Patent, name: str) -> int:
    return _RANKS[_source(patent, name)]


def _refines(exact: Any, vague: Any) -> bool:
    """Whether one date lies in the year or month that the other gives, which is then no contradiction."""
    if isinstance(vague, str) and isinstance(exact, date | str) and re.fullmatch(r"\d{4}(-\d\d)?", vague):
        return re.fullmatch(rf"{vague}(-\d\d)+", str(exact)) is not None
    return False


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(item.text if isinstance(item, Paragraph) else item for item in value)
    return str(value)


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _facts(value: Any, name: str) -> set[object]:
    """What a field says, without the spelling and order in which sources differ."""
    if name in ("applicants", "inventors"):
        return set(re.findall(r"\w+", _text(value).casefold()))
    if name in ("ipc", "cpc"):
        return set(value)
    if name == "application":
        return {value[-6:]}  # some exports put the year before the serial, and others the series
    if name == "related":
        return {link.date or link.number for link in value}
    if name in ("citations", "also_published"):
        return {without_kind(item.id) for item in value}
    return {_plain(_text(value)).lstrip("0")}


def _shown(value: Any) -> str:
    if isinstance(value, list) and not isinstance(value[0], str | Paragraph):
        return ""
    return f" ({shorten(_text(value)[:200], 50, placeholder='…')})"
