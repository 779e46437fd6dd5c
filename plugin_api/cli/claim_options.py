"""The options that say what to search for and how to rank it, shared by search, chart and eval."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from indexer.errors import InputError

ClaimOption = Annotated[
    str | None, typer.Option("--claim", metavar="TEXT", help="The claim, or a claim set.")
]
ClaimFileOption = Annotated[
    Path | None,
    typer.Option(
        "--claim-file", metavar="F", help="A text, Word or PDF file with the claim; - for standard input."
    ),
]
PatentOption = Annotated[
    str | None,
    typer.Option(
        "--patent", metavar="ID", help="Take the claim from this stored patent, up to its filing date."
    ),
]
ClaimNumberOption = Annotated[
    list[str] | None,
    typer.Option(
        "--claim-number", metavar="N|all", help="Default: the first live independent claim; all: every one."
    ),
]
BeforeOption = Annotated[
    str | None,
    typer.Option("--before", metavar="DATE", help="Only art from before this day, each hit labelled."),
]
PublishedOnlyOption = Annotated[
    bool, typer.Option("--published-only", help="Drop earlier-filed and undated documents.")
]

CandidatesOption = Annotated[
    str | None,
    typer.Option("--candidates", metavar="N|all", help="How many documents to rank. Default: 100."),
]
ScoreOption = Annotated[
    Literal["fused", "label", "sigmoid", "best"], typer.Option("--score", help="The score to order by.")
]
BudgetOption = Annotated[
    int | None, typer.Option("--budget", metavar="PAIRS", help="How many pieces the model may read.")
]
ExhaustiveOption = Annotated[bool, typer.Option("--exhaustive", help="Read every piece of every candidate.")]
NoRerankOption = Annotated[bool, typer.Option("--no-rerank", help="Keyword order only; loads no model.")]


def candidate_limit(text: str | None) -> int | Literal["all"] | None:
    return None if text is None else _number_or_all(text, "--candidates")


def chosen_number(given: list[str] | None) -> int | Literal["all"] | None:
    if not given:
        return None
    text, *more = dict.fromkeys(entry.strip().lower() for entry in given)
    if more:
        raise InputError("Give --claim-number once: one number, or all for every independent claim.")
    return _number_or_all(text, "--claim-number")


def _number_or_all(text: str, option: str) -> int | Literal["all"]:
    if text.lower() != "all" and not (text.isdecimal() and int(text)):
        raise InputError(f"{option} takes a positive number or all, not {text!r}.")
    return int(text) if text.isdecimal() else "all"


def claim_text(claim: str | None, file: Path | None) -> str | None:
    if claim is not None and file:
        raise InputError("Give --claim or --claim-file, not both.")
    return read_text(file) if file else claim


def read_text(file: Path) -> str:
    from plugin_api.typed_files import MAX_BYTES
    from plugin_api.typed_files import claim_text as text_in

    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
        return text_in(stream.read(MAX_BYTES + 1), str(file))
