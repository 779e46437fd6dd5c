"""The account that an import gives of every document."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

ImportOutcome = Literal["indexed", "replaced", "skipped", "failed", "deleted"]
OUTCOMES: tuple[ImportOutcome, ...] = ("indexed", "replaced", "skipped", "failed", "deleted")


@dataclass(frozen=True)
class ImportResult:
    place: str
    id: str | None
    outcome: ImportOutcome
    reason: str = ""
    warnings: tuple[str, ...] = ()
    encoding: str | None = None
    conflicts: tuple[str, ...] = ()
    """Where it disagrees with the stored record, and what was done."""
    sheets: int = 0
    """How many drawing sheets it gave the record."""

    @property
    def where(self) -> str:
        return f"{self.place} ({self.id})" if self.id else self.place


@dataclass
class Summary:
    counts: Counter[ImportOutcome] = field(default_factory=Counter)
    failures: list[ImportResult] = field(default_factory=list)
    skips: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    encodings: Counter[str] = field(default_factory=Counter)
    with_drawings: int = 0

    def add(self, result: ImportResult) -> None:
        self.counts[result.outcome] += 1
        self.with_drawings += bool(result.sheets)
        self.warnings += [f"{result.where}: {warning}." for warning in result.warnings]
        if result.conflicts:
            self.conflicts.append(f"{result.where}: {'; '.join(result.conflicts)}.")
        self.encodings.update(filter(None, [result.encoding]))
        if result.outcome == "failed":
            self.failures.append(result)
        elif result.outcome == "skipped":
            self.skips[result.reason] += 1

    def to_dict(self) -> dict[str, Any]:
        return {outcome: self.counts[outcome] for outcome in OUTCOMES} | {
            "failures": [{"place": f.place, "id": f.id, "reason": f.reason} for f in self.failures],
            "skips": dict(self.skips),
            "warnings": self.warnings,
            "conflicts": self.conflicts,
            "encodings": dict(self.encodings),
            "with_drawings": self.with_drawings,
        }

    def __str__(self) -> str:
        shown = (outcome for outcome in OUTCOMES if outcome != "deleted" or self.counts[outcome])
        counts = ", ".join(f"{self.counts[outcome]:,} {outcome}" for outcome in shown)
        skips = [f"Skipped {count:,}: {why}." for why, count in self.skips.items()]
        differing = [f"In conflict with the stored record: {len(self.conflicts):,}."] * bool(self.conflicts)
        read = [f"Read {n:,} as {name}; --encoding sets another." for name, n in self.encodings.items()]
        drawn = [f"Kept the drawings of {self.with_drawings:,}."] * bool(self.with_drawings)
        return "\n".join([f"{counts}.", *drawn, *skips, *differing, *read])
