"""What a class in a filter or in the keywords matches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from indexer.errors import InputError
from indexer.query.tree import And, Classified, Has, Node, Not, Or, Starts, System, joined, leaves
from indexer.records.classes import EXACT, canonical_filter, is_subgroup, main_group, prefixes, twin
from indexer.records.scheme import HOW_TO_LOAD, open_scheme

StoredCodes = Callable[[System, tuple[str, ...]], Iterable[str]]
"""The distinct codes that records have in one system, with any of some prefixes such as H01M10/."""

_CODES_IN_A_NOTE = 5


def in_classes(system: System, codes: Iterable[str]) -> Node:
    """The records in any of these classes, each of which may end in /exact."""
    return Or(tuple(classified(system, code) for code in codes))


def classified(system: System, text: str) -> Classified:
    code = canonical_filter(text)
    return Classified(system, code.removesuffix(EXACT), code.endswith(EXACT))


class ClassRule:
    """For one search or one fetch: it remembers what it read of the scheme, and what the user should know."""

    def __init__(self) -> None:
        self._codes_from = cache(_codes_from)
        self.notes: dict[str, None] = {}

    def condition(
        self, choices: Sequence[Classified], stored_codes: StoredCodes, negated: bool = False
    ) -> Node:
        """The records in any of these classes, which are of one system.

        A record with no class in that system is judged by its classes in the other one.
        """
        own, fallback = zip(
            *(self._in_each_system(one, stored_codes, negated) for one in choices), strict=True
        )
        return Or((_pooled(own), And((Not(Starts(choices[0].scheme, "")), _pooled(fallback)))))

    def holds(self, wanted: Classified, ipc: Sequence[str], cpc: Sequence[str]) -> bool:
        """The same rule for one record that is not stored."""
        codes: dict[str, Sequence[str]] = {"ipc": ipc, "cpc": cpc}

        def own_codes(system: System, starts: tuple[str, ...]) -> list[str]:
            return [code for code in codes[system] if code.startswith(starts)]

        return _is_true(self.condition([wanted], own_codes), codes)

    def _in_each_system(
        self, wanted: Classified, stored_codes: StoredCodes, negated: bool
    ) -> tuple[Node, Node]:
        """Its own, then the other. A record stays in the result if only its main group can be judged."""
        system, code = wanted.scheme, wanted.code
        other: System = "ipc" if system == "cpc" else "cpc"
        if wanted.exact:
            return Has(system, (code,)), Has(other, (code,))
        if not is_subgroup(code):
            return _under(system, code), _under(other, code)
        if not negated:
            return self._in_subgroup(system, code, stored_codes), _under(other, main_group(code))
        if not (below := self._codes_from(code)):
            self.notes[f"The class scheme lacks {code}, so NOT leaves out only that very code."] = None
        return Has(system, below or (code,)), Has(other, below or (code,))

    def _in_subgroup(self, system: System, code: str, stored_codes: StoredCodes) -> Node:
        """Nobody can say where a code that the scheme lacks belongs, so it is judged by its main group."""
        group = main_group(code)
        if not (below := self._codes_from(code)):
            self.notes[f"The class scheme lacks {code}, so it is judged by its main group, {group}."] = None
            return _under(system, group)
        listed = set(self._codes_from(group))
        stored = set(stored_codes(system, tuple(prefixes(group))))
        if unlisted := sorted(filter(is_subgroup, stored - listed)):
            some = ", ".join(unlisted[:_CODES_IN_A_NOTE]) + " and others" * (len(unlisted) > _CODES_IN_A_NOTE)
            note = f"The class scheme lacks {some}; records there are judged by their main group, {group}."
            self.notes[note] = None
        return Has(system, (*below, *unlisted))


def _pooled(conditions: Sequence[Node]) -> Node:
    """An OR of conditions on one field, in few clauses, since a cluster limits their number."""
    parts = dict.fromkeys(leaf for condition in conditions for leaf, _ in leaves(condition))
    exact = [part for part in parts if isinstance(part, Has)]
    codes = tuple(dict.fromkeys(code for part in exact for code in part.values))
    starts = [part for part in parts if isinstance(part, Starts)]
    return joined(Or, [*starts, *(Has(part.field, codes) for part in exact[:1])])


def _is_true(node: Node, codes: Mapping[str, Sequence[str]]) -> bool:
    match node:
        case And(parts) | Or(parts):
            return (all if isinstance(node, And) else any)(_is_true(part, codes) for part in parts)
        case Not(part):
            return not _is_true(part, codes)
        case Starts(system, prefix):
            return any(code.startswith(prefix) for code in codes[system])
    return isinstance(node, Has) and any(code in node.values for code in codes[node.field])


def _under(system: System, code: str) -> Node:
    return Or(tuple(Starts(system, prefix) for prefix in prefixes(code)))


def _codes_from(code: str) -> tuple[str, ...]:
    """The code and all below it; nothing if the scheme lacks it."""
    with open_scheme() as scheme:
        if not scheme:
            raise InputError(
                f"The subgroups below {code} are not known without the class scheme. Load it with "
                f"{HOW_TO_LOAD}, or write {code}{EXACT} for that subgroup alone or {main_group(code)} for "
                "its whole main group."
            )
        if not (heading := scheme.heading(code)):
            return ()
        codes = scheme.codes_from(heading)
        ipc_spelling = map(twin, codes) if scheme.is_indexing_group(main_group(code)) else ()
        return (*codes, *ipc_spelling)
