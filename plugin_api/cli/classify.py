"""`claimrank classify`: suggest subclasses for a claim."""

from typing import Annotated

import typer

from indexer.errors import InputError
from plugin_api.cli.claim_options import ClaimFileOption, ClaimOption, claim_text
from plugin_api.cli.options import (
    DeviceOption,
    FormatOption,
    StoreCaOption,
    StoreOption,
    print_facts,
    settings_from,
)


def classify(
    claim: ClaimOption = None,
    claim_file: ClaimFileOption = None,
    top: Annotated[int, typer.Option(help="How many subclasses to suggest.")] = 5,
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
    format: FormatOption = "table",
) -> None:
    """Suggest CPC or IPC subclasses for a claim."""
    from plugin_api.api.classify import ClassifyRequest
    from plugin_api.experiments.class_examples import examples
    from plugin_api.search import classify as classes

    settings = settings_from(store=store, store_ca=store_ca, classifier=model, device=device)
    text = claim_text(claim, claim_file)
    if evaluate == (text is not None):
        raise InputError("Give one of --claim, --claim-file and --evaluate.")
    if text is not None:
        result = classes.classify(ClassifyRequest(claim=text, top=top), settings)
        lines = (f"{suggestion.code}  {suggestion.probability:.3f}" for suggestion in result.classes)
        print(result.model_dump_json() if format == "json" else "\n".join(lines))
        return
    from reranker.models.classifier import measures

    opened, classifier = settings.open_store(), classes.load_classifier(settings)
    texts, truths = zip(*examples(opened, classifier.scheme, limit), strict=True)
    found = measures(classifier.probabilities(texts), classifier.labels, truths)
    print_facts({"scheme": classifier.scheme, "records": len(texts), **found}, format)


def register(app: typer.Typer) -> None:
    app.command()(classify)
