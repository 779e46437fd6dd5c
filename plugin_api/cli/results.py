"""A search's result, for a terminal or a spreadsheet."""

import sys
from collections.abc import Iterator

from plugin_api.api.search import Hit, SearchedPatent, SearchResult
from plugin_api.reports.inert import inert
from plugin_api.reports.sheets import csv_bytes

FACETS_SHOWN = 10


def print_table(result: SearchResult) -> None:
    # Slow to import, and only the table needs it.
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else 110, highlight=False)
    for line in _heading(result):
        console.print(Text(inert(line)))
    if not result.hits:
        console.print(
            "No hits. Loosen the keywords, classes or date." if not result.matched else "No more hits."
        )
        return
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, leading=1)
    table.add_column("#", justify="right")
    table.add_column("Document", overflow="fold", min_width=16, max_width=22)
    table.add_column("Match" if result.model else "Words", no_wrap=True)
    table.add_column("Title and best passage", overflow="fold")
    for hit in result.hits:
        document = Text(inert(hit.id), "bold") + Text(f"\n{hit.published or 'no date'}", "not bold")
        document.append(
            f"\nin {inert(hit.language)}" if hit.language and hit.language != "en" else "", "not bold"
        )
        document.append(
            f"\n{hit.art}" if hit.art else "", "not bold " + ("green" if hit.art == "published" else "yellow")
        )
        body = Text.assemble((inert(hit.title) or "(no title)", "bold"))
        if people := "; ".join(filter(None, (_some(hit.applicants), _some(hit.inventors)))):
            body.append(f"\n{inert(people)}", "dim")
        for passage in hit.passages[:1]:
            excerpt = Text(inert(passage.excerpt))
            if passage.matches:
                excerpt.highlight_regex(rf"\b(?:{'|'.join(passage.matches)})\b", "cyan")
            body.append(f"\n{inert(passage.location)} ", "dim").append(excerpt)
        if result.claim and hit.reasons:
            body.append(f"\nWhy: {inert('; '.join(hit.reasons))}.", "dim")
        for note in _notes(hit):
            body.append(f"\n{inert(note)}", "yellow")
        table.add_row(str(hit.rank), document, Text("\n".join(_score_lines(hit, result))), body)
    console.print()
    console.print(table)
    for line in _facet_lines(result):
        console.print(Text(inert(line)))


def print_csv(result: SearchResult) -> None:
    header = (
        "rank id title published filed priority art score fused label sigmoid best embedding lexical "
        "pieces_scored pieces_total read location passage notes "
        "match reasons claim_number applicants inventors espacenet google_patents language"
    )
    rows = [
        [
            *(hit.rank, hit.id, hit.title, hit.published, hit.filed, hit.priority, hit.art, hit.score),
            *hit.scores.model_dump().values(),
            *(hit.pieces.scored, hit.pieces.total, hit.read),
            *((hit.passages[0].location, hit.passages[0].text) if hit.passages else ("", "")),
            " ".join(_notes(hit)),
            *(hit.match, "; ".join(hit.reasons), hit.claim_number),
            *("; ".join(hit.applicants), "; ".join(hit.inventors)),
            *((hit.links.espacenet, hit.links.google_patents) if hit.links else ("", "")),
            hit.language,
        ]
        for hit in result.hits
    ]
    sys.stdout.buffer.write(csv_bytes([header.split(), *rows]))


def _heading(result: SearchResult) -> Iterator[str]:
    if result.patent and result.claim:
        yield from _subject_lines(result.patent, [c.number for c in result.claims if c.number])
    if result.claim and result.claim.limitation:
        *parents, number = result.claim.chain
        yield f"Claim {number} adds to {', '.join(map(str, parents))}: {result.claim.limitation}"
    if result.query:
        yield f"Keywords: {result.query}"
    counts = "More than " * result.matched_more + f"{result.matched:,} matched"
    counts += f" before {result.before}" if result.before else ""
    if result.model:
        yield f"{counts}; the model read {result.reranked:,} of them ({result.pairs:,} pieces)."
    else:
        yield f"{counts}; none read by the model."
    if result.nothing_close_note:
        yield result.nothing_close_note


def _facet_lines(result: SearchResult) -> Iterator[str]:
    for name, facets in (result.facets or {}).items():
        if facets:
            yield from ("", "CPC" if name == "cpc" else name.capitalize())
        for facet in facets[:FACETS_SHOWN]:
            title = result.class_titles.get(facet.value, "") if name == "cpc" else ""
            yield f"{facet.count:>9,}  {facet.value}  {title[:70]}".rstrip()


def _some(names: list[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + " and others" * (len(names) > most)


def _subject_lines(patent: SearchedPatent, claims: list[int]) -> Iterator[str]:
    searched = f"claim{'s' * (len(claims) > 1)} {', '.join(map(str, claims))}" if claims else "abstract"
    yield f"{patent.id}, {searched}: {patent.title}"
    yield f"Filed: {patent.filed or 'unknown'}. Earliest priority: {patent.priority or 'none claimed'}."
    for filing in patent.filings:
        yield f"  {filing.date or 'no date   '}  {filing.number}, {filing.role}"
    if patent.relatives:
        yield "Its own family is not ranked, but check these relatives:"
    for member in patent.relatives:
        yield f"  {member.id}{'' if member.in_store else ' (not in the store)'}: {member.art_note}"
    if missing := patent.cited_not_in_store:
        more = f" and {len(missing) - 20} more (see --format json)" if missing[20:] else ""
        yield f"Cited, but not in the store: {'; '.join(id[:60] for id in missing[:20])}{more}"


def _score_lines(hit: Hit, result: SearchResult) -> Iterator[str]:
    if not result.model:
        yield f"{hit.score:.1f}" if hit.score else "–"
    elif hit.match:
        yield hit.match
        # The fused score only orders the hits of one search, and would read as a verdict.
        if hit.score != hit.scores.fused:
            yield f"score {hit.score:.2f}"
        yield f"label {hit.scores.label:.2f}"
        yield from (f"best  {hit.scores.best:.2f}", f"read {hit.pieces.scored}/{hit.pieces.total}")
    else:
        yield "not read"
    if len(result.claims) > 1 and hit.claim_number:
        yield f"claim {hit.claim_number}"


def _notes(hit: Hit) -> Iterator[str]:
    if hit.art_note and (hit.art != "published" or hit.published_as):
        yield hit.art_note
    if hit.note:
        yield hit.note
    if relative := hit.english_relative:
        standing = relative.art or relative.art_note
        yield f"In English: {relative.id}" + (f" ({standing})." if standing else ".")
    if hit.cited:
        yield "Already cited" + (
            f" by the {hit.cited.by}." if hit.cited.by in ("examiner", "applicant") else "."
        )
    if hit.family:
        members = (f"{member.id} ({member.art})" if member.art else member.id for member in hit.family)
        yield f"Same family: {', '.join(members)}."
