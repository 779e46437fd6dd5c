"""The options that say what to search for and how to rank it. Their names are those of a request's fields."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from indexer.errors import InputError
from plugin_api.cli.output import warn
from plugin_api.typed_files import MAX_BYTES, claim_text
from reranker.ranking.scores import Score

PublishedOnlyOption = Annotated[
    bool, typer.Option("--published-only", help="Drop earlier-filed and undated documents.")
]


@dataclass
class ClaimTextOptions:
    claim: Annotated[str | None, typer.Option(metavar="TEXT", help="The claim, or a claim set.")] = None
    claim_file: Annotated[
        Path | None,
        typer.Option(metavar="F", help="A text, Word or PDF file with the claim; - for standard input."),
    ] = None

    def text(self) -> str | None:
        if self.claim is not None and self.claim_file:
            raise InputError("Give --claim or --claim-file, not both.")
        return read_text(self.claim_file) if self.claim_file else self.claim


@dataclass
class ClaimOptions(ClaimTextOptions):
    patent: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Take the claim from this stored patent, up to its filing date."),
    ] = None
    before: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only art from before this day, each hit labelled.")
    ] = None

    def request_fields(self) -> dict[str, Any]:
        return {"claim": self.text(), "patent": self.patent, "before": self.before}


@dataclass
class RankingOptions:
    candidates: Annotated[
        str | None, typer.Option(metavar="N|all", help="How many documents to rank. Default: 100.")
    ] = None
    score: Annotated[Score, typer.Option(help="The score to order by.")] = "fused"
    budget: Annotated[
        int | None, typer.Option(metavar="PAIRS", help="How many pieces the model may read.")
    ] = None
    exhaustive: Annotated[bool, typer.Option("--exhaustive", help="Read every piece of every candidate.")] = (
        False
    )
    no_rerank: Annotated[bool, typer.Option("--no-rerank", help="Keyword order only; loads no model.")] = (
        False
    )

    def request_fields(self) -> dict[str, Any]:
        return asdict(self) | {"candidates": number_or_all(self.candidates, "--candidates")}


def number_or_all(text: str | None, option: str) -> int | Literal["all"] | None:
    if text is None:
        return None
    if text.lower() != "all" and not (text.isdecimal() and int(text)):
        raise InputError(f"{option} takes a positive number or all, not {text!r}.")
    return int(text) if text.isdecimal() else "all"


def read_text(file: Path) -> str:
    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
        text, warnings = claim_text(stream.read(MAX_BYTES + 1), str(file))
    warn(f"{file}: {warning}" for warning in warnings)
    return text
