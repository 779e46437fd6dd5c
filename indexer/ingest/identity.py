"""Which stored record, if any, a new one is: ids that differ may name one publication, and one id two."""

from indexer.ingest.merging import TEXTS, plain_text
from indexer.records.numbers import is_row_number, parse_id
from indexer.records.patent import Patent


def may_be_twins(a: str, b: str) -> bool:
    """Whether two ids differ only in that one says less of its kind: US3937375 and US3937375A, S and S1."""
    first, second = parse_id(a), parse_id(b)
    if not first or not second or a == b or first[:2] != second[:2]:
        return False
    return first.kind.startswith(second.kind) or second.kind.startswith(first.kind)


def are_twins(a: Patent, b: Patent) -> bool:
    """Whether they are one publication. Outside the US, an application and its grant share a number."""
    if not may_be_twins(a.id, b.id):
        return False
    vague, exact = sorted((a, b), key=lambda patent: len(patent.id))
    if a.published and b.published:
        # A row may have a wrong date. Between two full records, another date means a reexamination.
        return a.published == b.published or (a.office == "US" and vague.sources.get("published") == "table")
    if (days := vague.publication_days) and (others := exact.publication_days):
        return days[0] <= others[1] and others[0] <= days[1]
    return a.office == "US" or _depth(vague) < _depth(exact) or not (vague.claims or vague.description)


def has_local_id(patent: Patent) -> bool:
    """Whether its id, such as a row's number or a file's name, may name another document in another file."""
    if patent.office or patent.id.startswith("10."):  # a DOI
        return False
    return bool(patent.origin) or is_row_number(patent.id) or "table" in patent.sources.values()


def is_stranger(stored: Patent, new: Patent) -> bool:
    """Whether a record with a local id is another document than the one that is stored under that id."""
    shared = [name for name in TEXTS if getattr(stored, name) and getattr(new, name)]
    if "title" in shared and [p.sources.get("title") for p in (stored, new)].count("document") == 1:
        shared.remove("title")  # a file's first line is only a guess at its title
    if not shared:  # a row may add the date to a file of its name, but a row's number proves nothing
        return is_row_number(new.id) and new.origin != stored.origin
    if len(shared) == 1 and not (new.sources or new.id.isdecimal()):
        return False  # a native record's id is the user's own key, so one changed text is a correction
    agree = [plain_text(stored, name) == plain_text(new, name) for name in shared]
    # Two manuals may have one title, so a text can be corrected only from the file that gave it.
    return not any(agree) or (not all(agree) and new.origin not in (None, stored.origin))


def _depth(patent: Patent) -> int:
    """How much there is to read, from 0 for nothing to 4 for a description."""
    return max((level for level, name in enumerate(TEXTS, 1) if getattr(patent, name)), default=0)
