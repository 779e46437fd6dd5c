"""The tools that search and read. Each docstring is written for the assistant."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import PositiveInt

from indexer.errors import InputError
from indexer.records.numbers import canonical_id
from plugin_api.api.matters import Line, SearchName
from plugin_api.api.search import ClaimNumber, Day, Id, Ids, SearchRequest, TypedClaim
from plugin_api.assistant import document
from plugin_api.assistant.answers import Answer, Offset, cut, paged, some
from plugin_api.assistant.hits import MAX_HITS, brief
from plugin_api.assistant.reach import MatterId, Reach
from plugin_api.assistant.views import chart_view

if TYPE_CHECKING:
    from plugin_api.client import Client
    from plugin_api.searcher import Searcher

CHARTED_AT_ONCE = 3
"""Each takes seconds, and an assistant's client gives up after about a minute."""


class SearchTools:
    """They store nothing, but for the record of a search in a matter."""

    def __init__(self, source: "Client | Searcher", reach: Reach) -> None:
        self._source, self._reach = source, reach

    def search(
        self,
        /,
        *,
        matter: MatterId | None = None,
        continues: SearchName | None = None,
        top: PositiveInt = 10,
        offset: Offset = 0,
        **fields: Any,
    ) -> Answer:
        """Finds prior art. Give a `claim` (or a stored `patent`) to rank by words and meaning, in any
        language; a `query` for a Boolean search; or both, to rank only what matches the query. `like` finds
        more like known documents. Give `before`, the claim's filing date, unless a matter or patent has it.

        With `matter`, the search takes that matter's date, and is logged as S1, S2… With no claim, patent,
        query or like, it searches the matter's claim. A page has at most 50 hits. For the next, give
        the search's name as `continues`.

        Query words match as written, so truncate: `batter* AND (cool* NEAR5 plate*) NOT fuel`. There are
        AND, OR, NOT, "phrases", NEARn (any order), ADJn (in order), * and ?. Bracket any mix of AND and OR.
        Fields: ti= ab= clm= desc= pa= in= cpc= ipc= cc= lang= pn= pd<2012. In a matter: `S2 NOT S1`.

        A hit's `art` is published, intervening, earlier-filed or undated; only published is plainly prior
        art. `match` is the model's view of closeness, and no finding. A hit without it was not read, and may
        still be the best. Excerpts are cut: use read_document before you judge.
        """
        fields |= {"top": min(top, MAX_HITS), "offset": offset}
        if matter is None:
            return brief(self._source.search(SearchRequest(**fields)), offset)
        return brief(
            self._source.matters.search(self._reach.find(matter), continues=continues, **fields), offset
        )

    def read_document(
        self, *, id: Id, words: Line | None = None, place: Line | None = None, offset: Offset = 0
    ) -> Answer:
        """Reads a stored document: front page, abstract, description and claims, a page at a time.

        `words` gives only the passages that have some of these plain words, best first. `place` starts at
        one, such as "[0042]", "claim 3", "claims" or a hit's `at`. Cite a passage by its `at`, and quote
        it word for word. Drawings are not included.
        """
        return document.read(self._source.get(id), words, place, offset)

    def related(
        self,
        *,
        id: Id,
        relation: Literal["cites", "cited_by", "family", "references"],
        matter: MatterId | None = None,
        before: Day | None = None,
        continues: SearchName | None = None,
        offset: Offset = 0,
    ) -> Answer:
        """Walks from a good document to others, which often finds art that uses other words.

        `cites`: the stored documents that it cites. `cited_by`: those that cite it. Both take the date of
        `matter`, or `before`. `family`: all its stored relatives, of any date; one may be earlier, or in
        English. `references`: all that it cites, stored or not, with who cited it and the category.
        """
        if relation == "references":
            patent = self._source.get(id)
            cited = [one.model_dump() | {"id": cut(one.id, 500)} for one in patent.citations]
            return paged({"id": patent.id, "count": len(cited)}, {"references": cited}, offset)
        field = {"cites": "citedby", "cited_by": "cites", "family": "family"}[relation]
        scope = {"collapse": False, "any_date": not before} if relation == "family" else {}
        query = '{}="{}"'.format(field, id.replace('"', " "))
        return self.search(
            matter=matter, continues=continues, query=query, before=before, offset=offset, **scope
        )

    def classes(
        self, *, query: Line | None = None, claim: TypedClaim | None = None, offset: Offset = 0
    ) -> Answer:
        """Finds patent classes, for `cpc` or `ipc` in a search. A class includes all below it.

        `claim` suggests subclasses and main groups for that text. `query` takes words of a class's title, or
        one class, which comes with its children.
        """
        if bool(query) == bool(claim):
            raise InputError("Give either a query or a claim.")
        if claim:
            found = self._source.classify(claim)
            likely = [
                {"code": one.code, "probability": round(one.probability, 2), "title": cut(one.title, 200)}
                for one in (*found.classes, *found.groups)
            ]
            return paged({"scheme": found.scheme, "warnings": found.warnings}, {"classes": likely}, offset)
        result = self._source.classes(query, top=100)
        classes = [
            {
                "code": one.code,
                "title": cut(one.title, 400),
                "in": [cut(up.title, 60) for up in one.parents[2:]],
            }
            for one in result.classes
        ]
        below = result.classes[0].children if result.total == 1 else []
        children = [{"code": one.code, "title": cut(one.title, 200)} for one in below]
        head = {"total": result.total, "no_class_has_all_the_words": result.partial}
        return paged(head, {"classes": classes, "children": children}, offset)

    def terms(self, *, phrase: Line, like: Ids | None = None, top: int = 20, offset: Offset = 0) -> Answer:
        """Other wordings of a phrase that the store really uses: word forms, synonyms, abbreviations and
        foreign terms, each with its count of records. Ask for each concept before a Boolean search, and join
        the `query` of those that fit with OR. `like` draws on these documents, and not on the nearest.
        """
        found = self._source.terms(phrase, like=like or [], top=top)
        head = {"found": len(found.terms), "warnings": found.warnings}
        return paged(head, {"terms": [one.model_dump() for one in found.terms]}, offset)

    def chart(
        self,
        *,
        matter: MatterId | None = None,
        ids: Ids | None = None,
        claim: TypedClaim | None = None,
        patent: Id | None = None,
        claim_number: ClaimNumber | None = None,
        before: Day | None = None,
        offset: Offset = 0,
    ) -> Answer:
        """Splits a claim into labelled elements, and gives the machine's best passage for each in each
        document, with leads for inventive step.

        With `matter`: its claim against its documents marked relevant, or only those of them in `ids`.
        Without: a `claim` or `patent` against up to three `ids`.

        A status is only the machine's guess. "not found" does not show that an element is absent, so look
        with read_document.
        """
        if matter is None:
            if not 0 < len(ids or ()) <= CHARTED_AT_ONCE:
                raise InputError(f"Give a matter, or a claim or patent with 1 to {CHARTED_AT_ONCE} ids.")
            chart = self._source.chart(
                ids=ids, claim=claim, patent=patent, claim_number=claim_number, before=before
            )
            return chart_view(chart, chart.documents, {}, offset)
        if claim or patent or claim_number or before:
            raise InputError("A matter's chart takes the matter's own claim and date. Leave the others out.")
        whole = self._source.matters.chart(self._reach.find(matter), 0 if offset else CHARTED_AT_ONCE)
        chart, wanted = whole.chart, set(map(canonical_id, ids or ()))
        chart.warnings += [f"{id} has no chart. {reason}" for id, reason in whole.refused.items()]
        if absent := wanted - {*(one.id for one in chart.documents), *whole.pending, *whole.refused}:
            raise InputError(
                f"Not marked relevant in this matter: {', '.join(sorted(absent))}. Mark it first."
            )
        head = {"not_charted_yet_so_call_again": some(whole.pending, 10)}
        return chart_view(
            chart, [one for one in chart.documents if not wanted or one.id in wanted], head, offset
        )
