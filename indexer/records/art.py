"""Whether a document's dates make it prior art, and of which kind."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from indexer.records.patent import Patent

Label = Literal["published", "intervening", "earlier-filed", "undated"]
STRONGEST_FIRST: tuple[Label, ...] = ("published", "intervening", "earlier-filed", "undated")


@dataclass(frozen=True)
class Cutoff:
    before: date
    priority: date | None = None
    """With `filed`, the dates of the patent whose claim is searched."""
    filed: date | None = None

    def intervenes(self, day: date) -> bool:
        return self.priority is not None and self.priority <= day < (self.filed or self.before)


@dataclass(frozen=True)
class Art:
    label: Label
    note: str
    publication: str | None = None
    """The publication that came out in time: the record itself, or one of its `also_published`."""
    day: date | None = None


def art(record: Patent, cutoff: Cutoff) -> Art | None:
    """None for a document that is certainly too late."""
    first_day, last_day = record.publication_days or (None, None)
    dated = [(last_day, record.id), *((other.date, other.id) for other in record.also_published)]
    in_time = [(day, id) for day, id in dated if day and day < cutoff.before]
    if in_time:
        # The record's own text is what was read, so its own date is named wherever that is as good.
        day, id = min(in_time, key=lambda one: (cutoff.intervenes(one[0]), one[1] != record.id, one[0]))
        return _published(record, cutoff, day, id)
    earliest = min(filter(None, (record.priority, record.filed)), default=None)
    too_late = first_day is not None and first_day >= cutoff.before
    if earliest is None:
        if too_late and record.office is None:
            return None
        lacks = "filing date" if too_late else "exact publication date" if first_day else "publication date"
        return Art("undated", f"The record has no {lacks}: check its dates.")
    if earliest >= cutoff.before:
        return None
    if not too_late:
        return Art("undated", f"Earliest date {earliest}, but no exact publication date: check it.")
    note = (
        f"Earliest date {earliest}, published later. Check its effect at your office "
        "(Art. 54(3) EPC, 35 USC 102(a)(2))."
    )
    return Art("earlier-filed", note + _if_no_priority(cutoff) if cutoff.intervenes(earliest) else note)


def _published(record: Patent, cutoff: Cutoff, day: date, id: str) -> Art:
    own = id == record.id
    note = f"Published {record.published_in or day}." if own else f"Published {day} as {id}; cite that text."
    if not cutoff.intervenes(day):
        return Art("published", note, id, day)
    return Art("intervening", note + _if_no_priority(cutoff), id, day)


def _if_no_priority(cutoff: Cutoff) -> str:
    return f" It counts if the claim lacks the {cutoff.priority} priority."
