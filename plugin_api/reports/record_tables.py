"""What an export says of how it came about: its heading, the searches, their method, and the store."""

from collections.abc import Sequence
from datetime import date

from indexer.stores.coverage import gap_in_words, gaps
from indexer.words import words
from plugin_api.actor import COMMAND_NAME
from plugin_api.api.chart import Chart
from plugin_api.api.record import OfficeCoverage, SearchRun
from plugin_api.reports.table import Table, balanced, lines, plain

OFFICES_NAMED = 6
GAPS_NAMED = 2
_COVERAGE = (
    "The store is the collection that was searched. No period in it is known to be complete: "
    "a week may be held in part, or for some classes only."
)
_BY_MEANING = (
    "It gathers documents by the claim's words, by the classes and citations of its best matches, and by "
    "meaning, in any language. It then ranks them, and lists the first. For the ranking, a language model "
    "reads parts of the likeliest ones. It reads only English, so of a foreign document it reads the "
    "abstract and the claims if they are in English."
)
_BY_WORDS = "It ranks the documents that share words with the claim, and lists the first."
_WITHOUT_VECTOR = (
    "of the stored documents had not yet been indexed by meaning. "
    "Among those, art in other words or another language may have been missed."
)
_BY_KEYWORDS = "It finds only documents that match the keywords, which are not translated."
_DRAWINGS = (
    "The searcher chose the sheets that are cited. The machine shows drawings, and does not read them."
)
_LIMITS = "Drawings were not searched. No search can show that no other art exists."


def facts(chart: Chart, what: str = "chart") -> dict[str, str]:
    """What stands at the head of a chart or a report."""
    record, heading = chart.record, chart.heading
    is_numbered = chart.claim.number and not chart.disclosure
    numbers = sorted({row.claim for row in chart.elements if row.claim}) if is_numbered else []
    named = {
        "Matter": heading.matter,
        "Client": heading.client,
        "Searcher": heading.searcher,
        "Patent": record.patent,
        "Claims" if len(numbers) > 1 else "Claim": in_runs(numbers),
        "Art before": record.before or "no date was set",
        f"Date of the {what}": record.date,
    }
    return {name: str(value) for name, value in named.items() if value}


def in_runs(numbers: Sequence[int]) -> str:
    """Such as "1 to 4, 7"."""
    firsts, lasts = ([n for n in numbers if n + step not in numbers] for step in (-1, 1))
    runs = zip(firsts, lasts, strict=True)
    return ", ".join(str(a) if a == b else f"{a}{', ' if a + 1 == b else ' to '}{b}" for a, b in runs)


def searches(chart: Chart) -> Table:
    rows = [
        plain(
            lines(
                run.name,
                f"{run.at.astimezone():%Y-%m-%d %H:%M %Z}",
                run.by if run.by != COMMAND_NAME else None,
            ),
            *(_claim_searched(run, chart), run.query, _filters(run, chart), _outcome(run)),
        )
        for run in chart.record.searches
    ]
    columns = {"Search": 28, "Claim": 44, "Keywords": 40, "Filters": 36, "Documents": 40}
    return balanced(Table("Searches run", columns, rows))


def _filters(run: SearchRun, chart: Chart) -> str:
    """Under a heading with a date, a search that had none says so."""
    lacks_date = chart.record.before and not run.date_filter
    return "; ".join(["any date", *run.filters] if lacks_date else run.filters)


def method(chart: Chart) -> Table:
    """Only of the kinds of search that were run."""
    runs = chart.record.searches
    by_meaning = [run.without_vector is not None for run in runs if run.claim]
    kinds = (
        ("Search by words and meaning", _BY_MEANING, any(by_meaning)),
        ("Search by words", _BY_WORDS, not all(by_meaning)),
        ("Search with keywords", _BY_KEYWORDS, any(run.query for run in runs)),
        ("Drawings", _DRAWINGS, any(cited.sheet for _, _, cited in chart.citations)),
        ("Limits", _LIMITS, True),
    )
    return Table(
        "Method", {"Subject": 30, "How it works": 110}, [plain(*row) for *row, used in kinds if used]
    )


def _claim_searched(run: SearchRun, chart: Chart) -> str | None:
    """A search of a disclosure's own text does not cover features that the searcher has added since."""
    charted = {claim.text: claim.number for claim in chart.claims}
    if chart.disclosure and any(row.text not in " ".join(chart.claim.text.split()) for row in chart.elements):
        charted = {" ".join(row.text for row in chart.elements): None}
    same = [number for text, number in charted.items() if words(text) == words(run.claim or "")]
    if not (run.claim and same):
        return lines(run.claim, f"and claims {in_runs(run.claim_numbers[1:])}" * bool(run.claim_numbers[1:]))
    if len({row.claim for row in chart.elements}) == 1 and not run.claim_numbers[1:]:
        return "as charted"
    numbers = run.claim_numbers or [same[0] or 1]
    return f"claim{'s' * (len(numbers) > 1)} {in_runs(numbers)}"


def _outcome(run: SearchRun) -> str:
    """A claim shares a word with nearly every record, so its count of matches would say nothing."""
    if not run.final:
        return "stopped before its end"
    if not run.claim:
        return f"{'more than ' * run.matched_more}{run.matched:,} matched"
    kind = "by words" if run.without_vector is None else "by words and meaning"
    return lines(
        kind if run.shown is None else f"{run.shown:,} listed, {kind}",
        f"{run.without_vector:,} {_WITHOUT_VECTOR}" if run.without_vector else None,
    )


def coverage(chart: Chart) -> Table:
    offices = sorted(chart.record.coverage, key=lambda office: -office.documents)
    groups = [[office] for office in offices[:OFFICES_NAMED]] + [offices[OFFICES_NAMED:]]
    counts = {"Documents": 17, "Published": 30, "Without description": 17, "Not in English": 14}
    rows = [plain(*_holdings(group), _missing(group, chart)) for group in groups if group]
    return Table("Coverage of the store", {"Office": 24, **counts, "Known gaps": 59}, rows, _COVERAGE)


def _holdings(offices: list[OfficeCoverage]) -> list[str]:
    days = [day for office in offices for day in (office.first, office.last) if day]
    counts = ((office.documents, office.without_description, office.not_english) for office in offices)
    documents, *rest = (f"{sum(each):,}" for each in zip(*counts, strict=True))
    period = f"{min(days)} to {max(days)}" if days else "not known"
    return [", ".join(office.office for office in offices), documents, period, *rest]


def _missing(offices: list[OfficeCoverage], chart: Chart) -> str:
    names, weeks = {office.office for office in offices}, chart.record.missing_weeks
    return lines(*(_gaps(one, days) for one, days in weeks.items() if days and one.split()[0] in names))


def _gaps(series: str, days: Sequence[date]) -> str:
    found = gaps(days)
    longest = " and ".join(map(gap_in_words, sorted(sorted(found, key=len, reverse=True)[:GAPS_NAMED])))
    weeks = f"{len(days):,} {'weeks are' if days[1:] else 'week is'} missing"
    return f"{series}: {weeks}, {'among them' if found[GAPS_NAMED:] else 'namely'} {longest}."
