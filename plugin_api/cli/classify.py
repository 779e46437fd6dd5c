"""`claimrank classify`: suggest classes for a claim."""

from typing import Annotated

import typer

from indexer.errors import InputError
from plugin_api.api.classify import ClassifyResult, Suggestion
from plugin_api.cli.claim_options import ClaimTextOptions
from plugin_api.cli.options import DeviceOption, StoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_facts, print_json, warn
from plugin_api.experiments.class_examples import examples
from plugin_api.reports.inert import inert_lines
from plugin_api.searcher import Searcher
from reranker.models.classifier import measures


def classify(
    *,
    claim: ClaimTextOptions,
    top: Annotated[int, typer.Option(help="How many subclasses and main groups to suggest.")] = 5,
    model_only: Annotated[
        bool, typer.Option("--model-only", help="Do not draw on the classes of the store's best matches.")
    ] = False,
    evaluate: Annotated[
        bool, typer.Option("--evaluate", help="Measure the classifier on the store's classified records.")
    ] = False,
    limit: Annotated[
        int, typer.Option("--patents", min=1, help="With --evaluate: at most this many.")
    ] = 20_000,
    model: Annotated[str | None, typer.Option(metavar="DIR", help="A trained classifier's folder.")] = None,
    device: DeviceOption = None,
    store: StoreOptions,
    format: FormatOption = "table",
) -> None:
    """Suggest CPC or IPC subclasses for a claim, and main groups if the store has classified records."""
    text = claim.text()
    if evaluate == (text is not None):
        raise InputError("Give one of --claim, --claim-file and --evaluate.")
    with Searcher(settings_from(store, classifier=model, device=device)) as searcher:
        if text is None:
            print_facts(_evaluation(searcher, limit), format)
            return
        result = searcher.classify(text, top, model_only=model_only)
    warn(result.warnings)
    if format == "json":
        print_json(result)
    else:
        print(inert_lines(_table(result)))


def _evaluation(searcher: Searcher, limit: int) -> dict[str, object]:
    store, classifier = searcher.store, searcher.classifier
    texts, truths = zip(*examples(store, classifier.scheme, limit), strict=True)
    found = measures(classifier.probabilities(texts), classifier.labels, truths)
    return {"scheme": classifier.scheme, "records": len(texts), **found}


def _table(result: ClassifyResult) -> str:
    def lines(found: list[Suggestion]) -> list[str]:
        width = max((len(one.code) for one in found), default=0)
        return [f"{one.code:<{width}}  {one.probability:.3f}  {one.title or ''}".rstrip() for one in found]

    heading = ["", f"Main groups, from the {result.matches} best matches:"] if result.groups else []
    return "\n".join([*lines(result.classes), *heading, *lines(result.groups)])
