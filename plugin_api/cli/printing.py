"""Results for a terminal or a spreadsheet."""

import re
import sys
from collections.abc import Iterable, Iterator

from plugin_api.api.search import Hit, SearchResult, Subject
from plugin_api.sheets import csv_bytes

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"warning: {inert(warning)}", file=sys.stderr)


def print_table(result: SearchResult) -> None:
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
    table.add_column("Score", no_wrap=True)
    table.add_column("Title and best passage", overflow="fold")
    for hit in result.hits:
        document = Text(inert(hit.id), "bold") + Text(f"\n{hit.published or 'no date'}", "not bold")
        document.append(
            f"\n{hit.art}" if hit.art else "", "not bold " + ("green" if hit.art == "published" else "yellow")
        )
        body = Text.assemble((inert(hit.title) or "(no title)", "bold"))
        for passage in hit.passages[:1]:
            excerpt = Text(inert(passage.excerpt))
            if passage.matches:
                excerpt.highlight_regex(rf"\b(?:{'|'.join(passage.matches)})\b", "cyan")
            body.append(f"\n{inert(passage.location)} ", "dim").append(excerpt)
        for note in _notes(hit):
            body.append(f"\n{inert(note)}", "yellow")
        table.add_row(str(hit.rank), document, Text("\n".join(_score_lines(hit))), body)
    console.print()
    console.print(table)


def print_csv(result: SearchResult) -> None:
    header = (
        "rank id title published filed priority art score fused label sigmoid best embedding lexical "
        "pieces_scored pieces_total read location passage notes"
    )
    rows = [
        [
            *(hit.rank, hit.id, hit.title, hit.published, hit.filed, hit.priority, hit.art, hit.score),
            *hit.scores.model_dump().values(),
            *(hit.pieces.scored, hit.pieces.total, hit.read),
            *((hit.passages[0].location, hit.passages[0].text) if hit.passages else ("", "")),
            " ".join(_notes(hit)),
        ]
        for hit in result.hits
    ]
    sys.stdout.buffer.write(csv_bytes([header.split(), *rows]))


def _heading(result: SearchResult) -> Iterator[str]:
    if result.patent and result.claim:
        yield from _subject_lines(result.patent, result.claim.number)
    if result.claim and result.claim.limitation:
        *parents, number = result.claim.chain
        yield f"Claim {number} adds to {', '.join(map(str, parents))}: {result.claim.limitation}"
    if result.query:
        yield f"Keywords: {result.query}"
    counts = f"{result.matched:,} matched" + (f" before {result.before}" if result.before else "")
    if result.model:
        yield f"{counts}; the model read {result.reranked:,} of them ({result.pairs:,} pieces)."
    else:
        yield f"{counts}; in keyword order, none read by the model."


def _subject_lines(patent: Subject, claim: int | None) -> Iterator[str]:
    yield f"{patent.id}, claim {claim}: {patent.title}"
    yield f"Filed: {patent.filed or 'unknown'}. Earliest priority: {patent.priority or 'none claimed'}."
    for link in patent.priority_chain:
        yield f"  {link.date or 'no date   '}  {link.kind or 'related'} {link.number}"
    if patent.relatives:
        yield "Its own family is not ranked, but check these relatives:"
    for member in patent.relatives:
        yield f"  {member.id}{'' if member.in_store else ' (not in the store)'}: {member.art_note}"
    if missing := patent.cited_not_in_store:
        more = f" and {len(missing) - 20} more (see --format json)" if missing[20:] else ""
        yield f"Cited, but not in the store: {'; '.join(id[:60] for id in missing[:20])}{more}"


def _score_lines(hit: Hit) -> Iterator[str]:
    yield "–" if hit.score is None else f"{hit.score:.3f}"
    if hit.pieces.scored:
        yield f"label {hit.scores.label:.2f}"
        yield f"best  {hit.scores.best:.2f}"
        yield f"read {hit.pieces.scored}/{hit.pieces.total}"
    else:
        yield "not read"


def _notes(hit: Hit) -> Iterator[str]:
    if hit.art_note and (hit.art != "published" or hit.published_as):
        yield hit.art_note
    if hit.note:
        yield hit.note
    if hit.cited:
        yield "Already cited" + (
            f" by the {hit.cited.by}." if hit.cited.by in ("examiner", "applicant") else "."
        )
    if hit.family:
        members = (f"{member.id} ({member.art})" if member.art else member.id for member in hit.family)
        yield f"Same family: {', '.join(members)}."
