"""`claimrank classify`: suggest classes for a claim."""

import sys
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Annotated

import typer

from indexer.errors import InputError
from plugin_api.cli.claim_options import ClaimFileOption, ClaimOption, claim_text
from plugin_api.cli.options import (
    DeviceOption,
    FieldsOption,
    FormatOption,
    StoreCaOption,
    StoreOption,
    print_facts,
    settings_from,
)

if TYPE_CHECKING:
    from plugin_api.api.classify import ClassifyResult, Suggestion


def classify(
    claim: ClaimOption = None,
    claim_file: ClaimFileOption = None,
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
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    format: FormatOption = "table",
) -> None:
    """Suggest CPC or IPC subclasses for a claim, and main groups if the store has classified records."""
    from plugin_api.api.classify import ClassifyRequest
    from plugin_api.classes import suggesting as classes
    from plugin_api.experiments.class_examples import examples

    settings = settings_from(
        store=store, store_ca=store_ca, store_fields=fields, classifier=model, device=device
    )
    text = claim_text(claim, claim_file)
    if evaluate == (text is not None):
        raise InputError("Give one of --claim, --claim-file and --evaluate.")
    if text is not None:
        request = ClassifyRequest(claim=text, top=top, model_only=model_only)
        with ExitStack() as stack:
            result = classes.classify(
                request, settings, lambda: stack.enter_context(closing(settings.open_store()))
            )
        for warning in result.warnings:
            print(f"warning: {warning}", file=sys.stderr)
        print(result.model_dump_json() if format == "json" else _table(result))
        return
    from reranker.models.classifier import measures

    opened, classifier = settings.open_store(), classes.load_classifier(settings)
    texts, truths = zip(*examples(opened, classifier.scheme, limit), strict=True)
    found = measures(classifier.probabilities(texts), classifier.labels, truths)
    print_facts({"scheme": classifier.scheme, "records": len(texts), **found}, format)


def _table(result: "ClassifyResult") -> str:
    def lines(found: "list[Suggestion]") -> list[str]:
        width = max((len(one.code) for one in found), default=0)
        return [f"{one.code:<{width}}  {one.probability:.3f}  {one.title or ''}".rstrip() for one in found]

    heading = ["", f"Main groups, from the {result.matches} best matches:"] if result.groups else []
    return "\n".join([*lines(result.classes), *heading, *lines(result.groups)])


def register(app: typer.Typer) -> None:
    app.command()(classify)
