"""`claimrank train fusion`: fit the weights of the default order."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from indexer.errors import InputError
from plugin_api.cli.evaluate import SampleOption
from plugin_api.cli.options import DeviceOption, FieldsOption, StoreCaOption, settings_from
from plugin_api.cli.output import FormatOption, print_facts, progress
from plugin_api.experiments.fitting import fit_fusion
from plugin_api.experiments.score_cache import scores_on_disk
from plugin_api.experiments.topics import Task, read_qrels, read_topics, task_from_store
from plugin_api.searcher import Searcher
from reranker.models.manifest import SHIPPED, read_manifest

FilesOption = Annotated[
    list[Path] | None, typer.Option(exists=True, dir_okay=False, help="As for eval; one for each task.")
]


def fusion(
    out: Annotated[
        Path,
        typer.Option(
            file_okay=False, help="A trained reranker's folder; a new one gets a copy of the shipped model."
        ),
    ],
    store: Annotated[
        list[str] | None, typer.Option(metavar="DIR|URL", help="One for all tasks, or one each.")
    ] = None,
    topics: FilesOption = None,
    qrels: FilesOption = None,
    sample: SampleOption = None,
    match: Annotated[
        bool,
        typer.Option(
            "--match", help="Fit the match labels too. The first task's relevant documents are close."
        ),
    ] = False,
    device: DeviceOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    format: FormatOption = "table",
) -> None:
    """Fit the weights of the default order to judgments, or else to the store's examiner citations.

    Use topics whose judgments the model was not trained on.
    """
    topics, qrels = topics or [], qrels or []
    if len(topics) != len(qrels) or (topics and len(store or ()) not in (0, 1, len(topics))):
        raise InputError("Give --topics and --qrels once for each task, and --store once or as often.")
    is_new = not any(out.glob("*"))
    if not is_new and not read_manifest(str(out), "reranker"):
        raise InputError(
            f"{out} has files and is no trained reranker. Give --out a model's folder, or a new one."
        )
    settings = settings_from(store_ca=store_ca, store_fields=fields, device=device, model=str(out))
    searchers = [Searcher(settings, store=location) for location in store or [settings.store]]
    given = [Task(read_topics(t), read_qrels(q)) for t, q in zip(topics, qrels, strict=True)]
    tasks = given or [task_from_store(searcher.store, sample=sample) for searcher in searchers]
    judged = [(searchers[i % len(searchers)], task.judged(sample)) for i, task in enumerate(tasks)]
    for searcher in searchers:
        searcher.open_store()
    if is_new:
        shutil.copytree(SHIPPED / "reranker", out, dirs_exist_ok=True, copy_function=shutil.copyfile)
    reranker = settings.load_reranker()
    with scores_on_disk(reranker, settings.cache):
        fitted = fit_fusion(reranker, judged, progress("Reading the topics"), closeness=match)
    fitted.write(out)
    print_facts(
        {"model": str(out), "topics": sum(len(task.topics) for _, task in judged), **fitted.weights}, format
    )
