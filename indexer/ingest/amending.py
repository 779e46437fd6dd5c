"""What a record from DOCDB does to the stored one: it fills gaps, and changes only what DOCDB gave."""

from indexer.ingest.merging import combined, merge
from indexer.query.tree import DATES
from indexer.records.patent import CONTENT, DocdbVersion, Patent


def amend(stored: Patent, new: Patent) -> tuple[Patent, list[str]]:
    """Like `merge`, for a record that has a DOCDB version. It may bring a full text as well."""
    if stored == new:
        return stored, []
    conflicts: list[str] = []
    if rest := without_docdb(new):
        stored, conflicts = merge(stored, rest)
    if is_outdated(new, stored):
        return stored, conflicts
    before, version = stored.docdb or DocdbVersion(), new.docdb or DocdbVersion()
    taken = []
    for name in CONTENT:
        given = new.sources.get(name) == "docdb"
        if stored.sources.get(name) == "docdb":
            # An answer of OPS may hold only a part of the record, and does not say how old it is.
            if version.is_delivery or (given and not before.is_delivery):
                taken.append(name)
        elif given and not _is_taken(stored, name):
            taken.append(name)
        elif given and name in DATES and (old := getattr(stored, name)) not in (None, getattr(new, name)):
            conflicts.append(f"kept the stored {name} ({old}) against DOCDB's ({getattr(new, name)})")
    if before.is_delivery and not version.is_delivery:
        version = before
    version = version.model_copy(
        update={"date": version.date or before.date, "key": version.key or before.key}
    )
    return combined(stored, new, taken).model_copy(update={"docdb": version}), conflicts


def is_outdated(new: Patent, stored: Patent) -> bool:
    """Whether the store has a later delivery. On one day, a week's change is later than the back file."""
    if not (new.docdb and stored.docdb and new.docdb.is_delivery):
        return False
    if new.docdb.date and stored.docdb.date and new.docdb.date != stored.docdb.date:
        return new.docdb.date < stored.docdb.date
    return stored.docdb.weekly and not new.docdb.weekly


def without_docdb(patent: Patent) -> Patent | None:
    """What other sources gave; None if that is nothing."""
    given = [name for name, source in patent.sources.items() if source == "docdb"]
    if not (patent.extra or any(getattr(patent, name) for name in CONTENT if name not in given)):
        return None
    return combined(patent, Patent(id=patent.id), given).model_copy(update={"docdb": None})


def _is_taken(patent: Patent, name: str) -> bool:
    """Whether another source has given this field. A publication's day, month and year are one fact."""
    names = ("published", "published_in") if name.startswith("published") else (name,)
    return any(getattr(patent, one) and patent.sources.get(one) != "docdb" for one in names)
