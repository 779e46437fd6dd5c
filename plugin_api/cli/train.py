"""`claimrank train`: fine-tune a model on the store's patents."""

import re
import shlex
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from indexer.errors import InputError
from plugin_api.cli.fusion import fusion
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
    from indexer.stores.protocol import Filters
    from reranker.models.manifest import Task
    from reranker.training.run_options import Run

Out = Annotated[
    Path, typer.Option(file_okay=False, help="The model's folder. The same command resumes there.")
]
Ipc = Annotated[list[str] | None, typer.Option(metavar="CLASS", help="Only patents of this IPC class.")]
Cpc = Annotated[list[str] | None, typer.Option(metavar="CLASS", help="Only patents of this CPC class.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="Fixes the samples and the first weights.")]
Epochs = Annotated[float, typer.Option(min=0.001, help="Passes over the examples.")]
Minutes = Annotated[float | None, typer.Option(min=0.001, help="Stop fine-tuning after this long.")]
Rate = Annotated[float, typer.Option(min=0, help="The highest learning rate.")]
Limit = Annotated[int, typer.Option("--patents", min=4, help="Draw at most this many from the store.")]
Credit = Annotated[str, typer.Option(help="What the model card says of the data.")]
Export = Annotated[bool, typer.Option(help="Export to ONNX now, not on first use.")]


def reranker(
    out: Out,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="DIR|NAME",
            help="Any BERT-type model, or a trained folder. [default: the shipped reranker]",
        ),
    ] = None,
    negatives: Annotated[
        Literal["hard", "random"],
        typer.Option(
            help="hard: from the nearest patents, with a pairwise loss. random: the paper's method."
        ),
    ] = "hard",
    layers: Annotated[
        int | None, typer.Option(min=1, help="Keep only this many layers of a pretrained base.")
    ] = None,
    condensed: Annotated[
        bool,
        typer.Option(
            help="Teach a pretrained base to read pairs without filler and repeats, with shared words marked."
        ),
    ] = False,
    qrels: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="Judgments for stored patents, used as citations are."
        ),
    ] = None,
    ipc: Ipc = None,
    cpc: Cpc = None,
    limit: Limit = 5000,
    seed: Seed = 0,
    epochs: Epochs = 2,
    minutes: Minutes = 60,
    learning_rate: Rate = 5e-4,
    credit: Credit = "",
    export: Export = True,
    device: DeviceOption = None,
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    format: FormatOption = "table",
) -> None:
    """Fine-tune the reranker on claims and their own descriptions."""
    from indexer.prefilter.terms import terms
    from plugin_api.cli.options import progress
    from plugin_api.experiments.examples import reranker_examples
    from plugin_api.experiments.topics import read_qrels, relevant
    from reranker.models.manifest import SHIPPED, read_manifest
    from reranker.ranking.fusion import Fusion
    from reranker.training.run_options import Run

    if qrels and negatives == "random":
        raise InputError("--qrels needs --negatives hard: the paper's method uses no judgments.")
    base = base or str(SHIPPED / "reranker")
    if (layers or condensed) and read_manifest(base, "reranker"):
        raise InputError(
            "A trained model keeps its shape. With --layers or --condensed, give --base a pretrained model."
        )
    settings = settings_from(store=store, store_ca=store_ca, store_fields=fields, device=device)
    run = Run(
        out,
        base,
        seed,
        epochs,
        minutes,
        learning_rate,
        settings.device,
        _command(),
        layers,
        condensed,
        credit,
    )
    _check_folder(run)
    examples = reranker_examples(
        settings.open_store(),
        _filters(ipc, cpc),
        limit=limit,
        seed=seed,
        hard=negatives == "hard",
        judgments=relevant(read_qrels(qrels)) if qrels else None,
        track=progress("Finding neighbours"),
    )
    _start(run)
    from reranker.training.rerank import train_reranker

    report = train_reranker(
        examples.training,
        examples.validation,
        examples.sources,
        run,
        terms=terms if negatives == "hard" else None,
    )
    Fusion.of(base).write(out)
    facts = {
        "training_patents": len(examples.training),
        "with_cited_documents": sum(bool(patent.cited) for patent in examples.training),
        "negatives": negatives,
        "pairs": report.pairs,
        "pairs_with_earlier_runs": report.pairs_in_all,
        "minutes": round(report.done.seconds / 60, 1),
        "device": report.device,
        "validation_patents": len(examples.validation),
        "validation_pairs": report.validation_pairs,
        "validation_f1": round(report.f1, 3),
    }
    _finish(run, "reranker", facts, export, format)


def classifier(
    out: Out,
    base: Annotated[
        str, typer.Option(metavar="DIR|NAME", help="Any BERT-type model, or a trained folder.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    scheme: Annotated[Literal["cpc", "ipc"], typer.Option(help="The classification to learn.")] = "cpc",
    limit: Limit = 2_000_000,
    seed: Seed = 0,
    epochs: Epochs = 2,
    minutes: Minutes = 60,
    learning_rate: Rate = 5e-4,
    credit: Credit = "",
    export: Export = True,
    device: DeviceOption = None,
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    format: FormatOption = "table",
) -> None:
    """Fine-tune the subclass classifier on first claims, validating on the latest publications."""
    from plugin_api.experiments.class_examples import examples, latest_apart
    from reranker.training.run_options import Run

    settings = settings_from(store=store, store_ca=store_ca, store_fields=fields, device=device)
    run = Run(out, base, seed, epochs, minutes, learning_rate, settings.device, _command(), data=credit)
    _check_folder(run)
    training, validation = latest_apart(examples(settings.open_store(), scheme, limit, seed))
    _start(run)
    from reranker.training.classify import train_classifier

    _finish(run, "classifier", train_classifier(training, validation, scheme, run), export, format)


def _filters(ipc: list[str] | None, cpc: list[str] | None) -> "Filters":
    from indexer.records.classes import canonical_class
    from indexer.stores.protocol import Filters

    return Filters(ipc=tuple(map(canonical_class, ipc or ())), cpc=tuple(map(canonical_class, cpc or ())))


def _command() -> str:
    """As typed, less any credentials in a cluster's URL."""
    return shlex.join(["claimrank", *(re.sub(r"(?<=://).*@", "", word) for word in sys.argv[1:])])


def _check_folder(run: "Run") -> None:
    from reranker.training.run_options import CHECKPOINT

    kept = [path for path in run.out.glob("*") if path.name != "checkpoint.part"]
    if kept and not (run.out / CHECKPOINT).exists():
        raise InputError(f"{run.out} has files and no run to resume. Give --out a new folder.")


def _start(run: "Run") -> None:
    warnings.filterwarnings("ignore", "Support for Transformers", FutureWarning)
    run.out.mkdir(parents=True, exist_ok=True)


def _finish(run: "Run", task: "Task", facts: dict[str, Any], export: bool, format: str) -> None:
    from reranker.runtime.exports import export_into
    from reranker.training.card import write_card

    write_card(run, task, {name.replace("_", " ").capitalize(): value for name, value in facts.items()})
    if export:
        export_into(str(run.out), task, run.out / "onnx")
    print_facts({"model": str(run.out), **facts}, format)


def register(app: typer.Typer) -> None:
    train = typer.Typer(
        help="Fine-tune a model on the store's patents.", no_args_is_help=True, rich_markup_mode=None
    )
    for command in (reranker, classifier, fusion):
        train.command()(command)
    app.add_typer(train, name="train")
