"""One document's cell for each element."""

from collections.abc import Sequence

from indexer.records.locations import locate
from indexer.records.patent import Patent
from indexer.records.pieces import english_pieces, slice_patent
from indexer.stores.protocol import Stored
from plugin_api.api.chart import BOILERPLATE, Cell, Quote
from plugin_api.chart.checking import check
from plugin_api.chart.foreign import foreign_excerpts, least_cosine
from plugin_api.chart.matching import Excerpt, Match, PreparedText
from plugin_api.chart.quotations import locate_in_front
from plugin_api.chart.rule import Rule
from plugin_api.chart.wanted import Wanted
from plugin_api.resources import Resources
from plugin_api.search.passages import Marker, Span, spans
from reranker.models.embedder import cosines

BACKGROUND = "Background: the passage describes earlier work, and is not the document's own teaching."
FOREIGN = "In another language: this is the nearest passage by meaning. Nothing in it was checked."
_WEAKEST_FIRST = ("not found", "conflicts", "possible", "found")
_VERDICTS = {
    "overlaps": "The passage has “{disclosed}”. Overlap: {overlap}.",
    "conflicts": "The passage has “{disclosed}”, which conflicts.",
    "unclear": "The passage has “{disclosed}”, which needs checking.",
    "missing": "No value of the same thing was recognised in the passage.",
}


def cells(stored: Stored, elements: Sequence[Wanted], resources: Resources, rule: Rule) -> list[Cell]:
    assessed = [wanted for wanted in elements if not wanted.is_boilerplate]
    made = {
        wanted: _cell(stored.patent, rule.best(matches), wanted, rule)
        for wanted, matches in checked_matches(stored, assessed, resources, rule).items()
    }
    if not stored.patent.english:
        made |= _foreign_cells(stored, assessed, made, resources)
    column = [made.get(wanted) or Cell(status="not assessed", reason=BOILERPLATE) for wanted in elements]
    for index, wanted in enumerate(elements):
        column[index] = _with_rows(column[index], wanted, column)
    return column


def checked_matches(
    stored: Stored, elements: Sequence[Wanted], resources: Resources, rule: Rule
) -> dict[Wanted, list[Match]]:
    """The body is the better place to cite. Where it falls short, the abstract or a claim may say more."""
    found: dict[Wanted, list[Match]] = {}
    body = list(spans(stored)) if stored.patent.english else []
    for in_body, part in ((True, body), (False, _front(stored))):
        text, embed = PreparedText(part, in_body=in_body), "embedding" in rule.weights
        for wanted in elements if part else ():
            best = rule.best(found[wanted]) if wanted in found else None
            if not best or rule.status(best) != "found" or best.passage.background:
                found.setdefault(wanted, []).extend(text.matches(wanted, resources.reranker, embed=embed))
        check(list(found.values()), rule, resources.entailment)
    return found


def _front(stored: Stored) -> list[Span]:
    """The abstract and claims that are in English, unless they are the body."""
    if stored.patent.english and not stored.patent.description:
        return []
    rest = stored.patent.model_copy(update={"description": []})
    pieces = enumerate(english_pieces(rest, slice_patent(rest)))
    return [
        Span(i, one.section, None, line, True) for i, one in pieces for line in one.text.split("\n") if line
    ]


def _foreign_cells(
    stored: Stored, elements: Sequence[Wanted], english: dict[Wanted, Cell], resources: Resources
) -> dict[Wanted, Cell]:
    """For the elements that the record's English text does not settle, unless that text is nearer."""
    read = {span.text for span in _front(stored)}
    excerpts = [one for one in foreign_excerpts(list(spans(stored))) if one.span.text not in read]
    meanings = resources.embedder.meanings([one.text for one in excerpts])
    made = {}
    for wanted in elements if excerpts else ():
        cell = english.get(wanted, Cell(status="not found"))
        if cell.status in ("possible", "not found"):
            texts = [wanted.text, *([cell.passage.text] if cell.passage else [])]
            own, *cited = resources.embedder.meanings(texts)
            nearness = cosines(own, meanings + cited)
            if (best := nearness.index(max(nearness))) < len(excerpts):
                quote = _quote(stored.patent, excerpts[best], wanted, in_body=True)
                if nearness[best] >= least_cosine(len(excerpts)):
                    made[wanted] = Cell(status="possible", passage=quote, notes=[FOREIGN])
                elif not cell.passage:
                    made[wanted] = Cell(status="not found", nearest=quote)
    return made


def _with_rows(cell: Cell, wanted: Wanted, column: Sequence[Cell]) -> Cell:
    """A row such as "the pack of claim 1" is no better than the weakest row of claim 1."""
    rows = {label: column[place] for place, label in wanted.stands_for.items()}
    assessed = [one for one in (cell, *rows.values()) if one.status != "not assessed"]
    if not rows or not assessed:
        return cell
    weakest = min(assessed, key=lambda one: _WEAKEST_FIRST.index(one.status))
    weak = [label for label, row in rows.items() if row.status not in ("found", "not assessed")]
    span = " to ".join(dict.fromkeys([next(iter(rows)), next(reversed(rows))]))
    note = f"It includes {span}, and the weakest part is shown."
    note += f" Not established: {', '.join(weak)}." if weak else ""
    includes = list(wanted.stands_for) if cell.counts or cell.status == "not assessed" else []
    return weakest.model_copy(update={"notes": [note, *weakest.notes], "includes": includes}, deep=True)


def _cell(patent: Patent, match: Match, wanted: Wanted, rule: Rule) -> Cell:
    status, score = rule.status(match), rule.score(match)
    quote = _quote(patent, match.passage, wanted, in_body=match.in_body)
    if status == "not found":
        return Cell(status=status, nearest=quote if quote.matches else None, score=score)
    alternatives = wanted.alternatives(match.passage.text, match.passage.stems)
    notes = [
        *([BACKGROUND] if quote.background else []),
        *([f"Alternative: {'; '.join(alternatives)}."] if alternatives else []),
        *(f"Claimed: “{one.claimed}”. {_VERDICTS[one.outcome].format(**dict(one))}" for one in match.values),
        *match.doubts,
    ]
    return Cell(
        status=status,
        passage=quote,
        score=score,
        alternatives=alternatives,
        values=match.values,
        lacks=match.lacks,
        notes=notes,
    )


def _quote(patent: Patent, passage: Excerpt, wanted: Wanted, *, in_body: bool) -> Quote:
    span = passage.span
    in_description = span.section == "description"
    return Quote(
        text=passage.text,
        location=locate(patent, passage.paragraph) if in_description else locate_in_front(patent, span.text),
        paragraph=span.number,
        piece=span.piece if in_body else None,
        matches=Marker(f"{wanted.text} {wanted.antecedents}").matches(passage.text),
        background=passage.background,
    )
