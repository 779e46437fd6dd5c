"""`claimrank fetch patent`."""

import re
import sys

from indexer.errors import InputError
from indexer.records.numbers import canonical_id, publication_number
from plugin_api.api.fetch import Fetched, FetchResult
from plugin_api.cli.embedding import embed_after_import
from plugin_api.cli.output import print_json
from plugin_api.fetching import AT_THE_COMMAND, fetch_numbers
from plugin_api.offices import OfficeSettings
from plugin_api.reports.inert import inert
from plugin_api.resources import Resources
from plugin_api.typed_files import MAX_BYTES, listed_numbers, numbers_in

_WITH_OFFICE = re.compile(
    r"(?<!PCT[ /-])\b[A-Z]{2}[ -]?[A-Z]{0,2}\d(?:[,./-]?\d| \d{3}\b)*(?:[ -]?[A-Z]\d?)?\b"
)
_TWO_NUMBERS = re.compile(r"(?:\d{5}|\d,\d{3}) \d")


def fetch_patents(
    resources: Resources,
    offices: OfficeSettings,
    arguments: list[str],
    format: str,
    *,
    cited: bool,
    drawings: bool,
    vectors: bool,
) -> bool:
    """Prints a line for each number, and says whether any has a problem."""
    numbers, result = _numbers(arguments), FetchResult(results=[])
    try:
        for fetched in fetch_numbers(
            resources, offices, numbers, AT_THE_COMMAND, cited=cited, drawings=drawings
        ):
            result.results.append(fetched)
            if format != "json":
                print(inert(_line(fetched)), flush=True)
    finally:
        if format == "json":
            print_json(result.model_dump(exclude={"warnings"}))
    if vectors and result.ids:
        embed_after_import(resources, result.ids)
    return any(fetched.problem for fetched in result.results)


def _numbers(arguments: list[str]) -> list[str]:
    numbers = listed_numbers(_rejoined([argument for argument in arguments if argument != "-"]))
    if "-" in arguments or not (arguments or sys.stdin.isatty()):
        numbers += numbers_in(sys.stdin.buffer.read(MAX_BYTES + 1), "Standard input")
    numbers = [number for entry in numbers for number in _inside(entry)]
    if not any(map(publication_number, numbers)):
        given = f"{numbers[0][:40]!r} is no publication number or file. " if numbers else ""
        raise InputError(f"{given}Give numbers with their office, as in `claimrank fetch patent EP1000000`.")
    return list(dict.fromkeys(numbers))


def _inside(entry: str) -> list[str]:
    """The numbers in a line such as "D1: EP 1 000 000 A1 (Smith)", or in a search site's link."""
    found = [] if publication_number(entry) else _WITH_OFFICE.findall(entry)
    return [canonical_id(number) for number in found if publication_number(number)] or [entry]


def _rejoined(arguments: list[str]) -> list[str]:
    """The shell splits EP 2400812 A1 into words, and the digits alone would be another patent, of the US."""
    numbers: list[str] = []
    for word in arguments:
        joined = f"{numbers[-1]} {word}" if numbers else ""
        is_one = joined == f"PCT {word}" or (
            publication_number(joined.rstrip(",;")) and not _TWO_NUMBERS.search(joined)
        )
        if is_one and not all(map(publication_number, (numbers[-1], word))):
            numbers[-1] = joined
        else:
            numbers.append(word)
    return numbers


def _line(fetched: Fetched) -> str:
    if not fetched.id:
        return f"{fetched.number}: nothing came. {fetched.problem}"
    ids = " and ".join([fetched.id, *fetched.also])
    sheets = f"drawings ({fetched.sheets} sheet{'s' * (fetched.sheets != 1)})"
    parts = ", ".join(sheets if part == "drawings" else part for part in fetched.got)
    source = f"from {' and '.join(fetched.sources)}" if fetched.sources else "stored already"
    name = ids if ids == fetched.number else f"{fetched.number} = {ids}"
    return f"{name}: {parts}; {source}. {fetched.problem or fetched.note or ''}".rstrip()
