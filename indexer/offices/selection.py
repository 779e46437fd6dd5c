"""The classes that a fetch keeps."""

from collections.abc import Iterable

from indexer.query.classes import ClassRule, classified
from indexer.query.tree import Classified
from indexer.records.classes import class_levels, is_subgroup
from indexer.records.patent import Patent
from indexer.records.scheme import open_scheme

EVERYTHING = "all"


class ClassSelection:
    """A record is kept if a search in any of the classes would find it."""

    def __init__(self, ipc: Iterable[str] = (), cpc: Iterable[str] = ()) -> None:
        self._wanted = {classified("ipc", code) for code in ipc} | {classified("cpc", code) for code in cpc}
        self._rule = ClassRule()
        for wanted in self._wanted:
            self._rule.holds(wanted, [], [])  # refuses a subgroup now, if there is no scheme
        self.labels = sorted(map(_label, self._wanted)) or [EVERYTHING]
        self.notes = list(self._rule.notes)
        self._covering = [_covering_labels(wanted) for wanted in self._wanted]

    def keeps(self, patent: Patent) -> bool:
        return not self._wanted or any(self._rule.holds(w, patent.ipc, patent.cpc) for w in self._wanted)

    def covered_by(self, done: set[str]) -> bool:
        """Whether fetches with these labels have already kept all that this one would."""
        return EVERYTHING in done or (bool(self._wanted) and all(done & labels for labels in self._covering))


def _label(wanted: Classified) -> str:
    """In the ledger, a subgroup stands for itself alone unless /low follows it."""
    suffixes = ("/low", "") if is_subgroup(wanted.code) else ("", "/exact")
    return f"{wanted.scheme} {wanted.code}{suffixes[wanted.exact]}"


def _covering_labels(wanted: Classified) -> set[str]:
    codes = class_levels(wanted.code)
    with open_scheme() as scheme:
        if scheme and (heading := scheme.heading(wanted.code)):
            codes += [parent.code for parent in scheme.parents(heading)]
    return {_label(wanted), *(_label(Classified(wanted.scheme, code)) for code in codes)}
