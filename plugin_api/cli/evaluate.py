"""`claimrank eval`: measure the search on judged topics."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from indexer.errors import InputError
from plugin_api.cli.claim_options import PublishedOnlyOption, RankingOptions
from plugin_api.cli.options import ModelOptions, StoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_json, progress, tell
from plugin_api.experiments import evaluation
from plugin_api.experiments.score_cache import scores_on_disk
from plugin_api.experiments.topics import Task, read_qrels, read_topics, task_from_store
from plugin_api.searcher import Searcher

SampleOption = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Use a seeded sample of the topics.")
]


def evaluate(
    *,
    topics: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="JSON Lines with id, and claim or patent."),
    ] = None,
    qrels: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="TREC judgments.")] = None,
    run: Annotated[Path | None, typer.Option(dir_okay=False, help="Write a TREC run here.")] = None,
    sample: SampleOption = None,
    cache: Annotated[bool, typer.Option(help="Keep pair scores on disk for the next experiment.")] = True,
    ranking: RankingOptions,
    published_only: PublishedOnlyOption = False,
    model: ModelOptions,
    store: StoreOptions,
    format: FormatOption = "table",
) -> None:
    """Measure the search beside the prefilter alone.

    Without --topics and --qrels, each stored patent's first claim is searched for its examiner's citations.
    """
    if bool(topics) != bool(qrels):
        raise InputError("Give both --topics and --qrels, or neither to use the store's own citations.")
    options = ranking.request_fields() | {"published_only": published_only}
    with Searcher(settings_from(store, model)) as searcher, ExitStack() as stack:
        task = (
            Task(read_topics(topics), read_qrels(qrels))
            if topics and qrels
            else task_from_store(searcher.store, sample=sample)
        )
        task = task.judged(sample)
        if run:
            run.touch()  # A path that cannot be written should fail before an hour's work.
        if cache and not ranking.no_rerank:
            searcher.open_store()
            stack.enter_context(scores_on_disk(searcher.reranker, searcher.settings.cache))
        result, found = evaluation.evaluate(searcher, task, options, progress("Searching"))
    if run:
        run.write_text(evaluation.trec_lines(found), encoding="utf-8")
    if result.relevant_not_in_store:
        tell(f"{result.relevant_not_in_store} relevant documents are not in the store.")
    if format == "json":
        print_json(asdict(result))
    else:
        print(_table(result))


def _table(result: evaluation.Evaluation) -> str:
    lines = [f"{'':26}{'search':>8}{'prefilter':>11}{'difference':>12}   95% interval"]
    for name, row in result.measures.items():
        title = evaluation.MEASURES[name].replace("RR", "MRR").replace("R@", "recall@")
        spread = "{:+.3f} to {:+.3f}".format(*row.interval) if row.interval else "too few topics"
        lines.append(f"{title:26}{row.search:8.3f}{row.prefilter:11.3f}{row.difference:+12.3f}   {spread}")
    ours, theirs = (f"{rank:g}" if rank else "none" for rank in result.median_first_relevant.values())
    lines.append(f"{'median first relevant':26}{ours:>8}{theirs:>11}")
    lines.append(f"{'recall of the candidates':26}{result.prefilter_recall:8.3f}")
    return "\n".join([*lines, "", f"{result.topics} topics, {result.pairs_per_topic:.0f} pairs each"])
