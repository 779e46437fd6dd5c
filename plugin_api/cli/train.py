"""`claimrank train`: fine-tune a model on the store's patents."""

import re
import shlex
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from indexer.errors import InputError
from indexer.prefilter.terms import terms
from indexer.records.classes import canonical_class
from indexer.stores.protocol import Filters
from plugin_api.cli.options import DeviceOption, StoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_facts, progress
from plugin_api.experiments.class_examples import examples, latest_apart
from plugin_api.experiments.examples import reranker_examples
from plugin_api.experiments.topics import read_qrels, relevant
from reranker.models.manifest import SHIPPED, ModelTask, read_manifest
from reranker.ranking.fusion import Fusion
from reranker.runtime.exports import export_into
from reranker.training.card import write_card
from reranker.training.run_options import CHECKPOINT, Run

LimitOption = Annotated[int, typer.Option("--patents", min=4, help="Draw at most this many from the store.")]


@dataclass
class TrainingOptions:
    out: Annotated[
        Path, typer.Option(file_okay=False, help="The model's folder. The same command resumes there.")
    ]
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="Fixes the samples and the first weights.")] = 0
    epochs: Annotated[float, typer.Option(min=0.001, help="Passes over the examples.")] = 2
    minutes: Annotated[float | None, typer.Option(min=0.001, help="Stop fine-tuning after this long.")] = 60
    learning_rate: Annotated[float, typer.Option(min=0, help="The highest learning rate.")] = 5e-4
    credit: Annotated[str, typer.Option(help="What the model card says of the data.")] = ""
    export: Annotated[bool, typer.Option(help="Export to ONNX now, not on first use.")] = True
    device: DeviceOption = None


def train() -> None:
    """Fine-tune a model on the store's patents."""


def reranker(
    *,
    options: TrainingOptions,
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
    ipc: Annotated[
        list[str] | None, typer.Option(metavar="CLASS", help="Only patents of this IPC class.")
    ] = None,
    cpc: Annotated[
        list[str] | None, typer.Option(metavar="CLASS", help="Only patents of this CPC class.")
    ] = None,
    limit: LimitOption = 5000,
    store: StoreOptions,
    format: FormatOption = "table",
) -> None:
    """Fine-tune the reranker on claims and their own descriptions."""
    if qrels and negatives == "random":
        raise InputError("--qrels needs --negatives hard: the paper's method uses no judgments.")
    base = base or str(SHIPPED / "reranker")
    if (layers or condensed) and read_manifest(base, "reranker"):
        raise InputError(
            "A trained model keeps its shape. With --layers or --condensed, give --base a pretrained model."
        )
    settings = settings_from(store, device=options.device)
    run = _run(options, base, settings.device, layers=layers, condensed=condensed)
    examples = reranker_examples(
        settings.open_store(),
        Filters(ipc=tuple(map(canonical_class, ipc or ())), cpc=tuple(map(canonical_class, cpc or ()))),
        limit=limit,
        seed=run.seed,
        hard=negatives == "hard",
        judgments=relevant(read_qrels(qrels)) if qrels else None,
        track=progress("Finding neighbours"),
    )
    _start(run)
    # Importing torch takes seconds, so bad input is refused first.
    from reranker.training.rerank import train_reranker

    report = train_reranker(
        examples.training,
        examples.validation,
        examples.sources,
        run,
        terms=terms if negatives == "hard" else None,
    )
    Fusion.of(base).write(run.out)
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
    _finish(run, "reranker", facts, options.export, format)


def classifier(
    *,
    options: TrainingOptions,
    base: Annotated[
        str, typer.Option(metavar="DIR|NAME", help="Any BERT-type model, or a trained folder.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    scheme: Annotated[Literal["cpc", "ipc"], typer.Option(help="The classification to learn.")] = "cpc",
    limit: LimitOption = 2_000_000,
    store: StoreOptions,
    format: FormatOption = "table",
) -> None:
    """Fine-tune the subclass classifier on first claims, validating on the latest publications."""
    settings = settings_from(store, device=options.device)
    run = _run(options, base, settings.device)
    training, validation = latest_apart(examples(settings.open_store(), scheme, limit, run.seed))
    _start(run)
    from reranker.training.classify import train_classifier  # imports torch

    _finish(run, "classifier", train_classifier(training, validation, scheme, run), options.export, format)


def _run(options: TrainingOptions, base: str, device: str, **shape: Any) -> Run:
    kept = [path for path in options.out.glob("*") if path.name != "checkpoint.part"]
    if kept and not (options.out / CHECKPOINT).exists():
        raise InputError(f"{options.out} has files and no run to resume. Give --out a new folder.")
    return Run(
        options.out,
        base,
        seed=options.seed,
        epochs=options.epochs,
        minutes=options.minutes,
        learning_rate=options.learning_rate,
        device=device,
        command=_command(),
        data=options.credit,
        **shape,
    )


def _command() -> str:
    """As typed, less any credentials in a cluster's URL."""
    return shlex.join(["claimrank", *(re.sub(r"(?<=://).*@", "", word) for word in sys.argv[1:])])


def _start(run: Run) -> None:
    warnings.filterwarnings("ignore", "Support for Transformers", FutureWarning)
    run.out.mkdir(parents=True, exist_ok=True)


def _finish(run: Run, task: ModelTask, facts: dict[str, Any], export: bool, format: str) -> None:
    write_card(run, task, {name.replace("_", " ").capitalize(): value for name, value in facts.items()})
    if export:
        export_into(str(run.out), task, run.out / "onnx")
    print_facts({"model": str(run.out), **facts}, format)
