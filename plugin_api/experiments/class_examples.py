"""The store's records as the classifier's examples."""

from collections.abc import Iterator
from itertools import islice

from indexer.claims.sets import first_independent
from indexer.records.patent import Patent
from indexer.stores.writing import Store
from plugin_api.experiments.examples import VALIDATION_SHARE
from reranker.errors import TrainingError
from reranker.training.run_options import Example

MIN_RECORDS = 10
MAX_VALIDATION_RECORDS = 5000


def example(patent: Patent, scheme: str) -> Example | None:
    """The first claim, or else title and abstract, with the record's subclasses."""
    claim = first_independent(patent.claims)
    text = claim.text if claim else patent.summary if patent.abstract else ""
    labels = frozenset(code[:4] for code in (patent.cpc if scheme == "cpc" else patent.ipc) if len(code) >= 4)
    return (text, labels) if text and labels and patent.english else None


def examples(store: Store, scheme: str, limit: int, seed: int = 0) -> list[Example]:
    """A sample of the store, oldest first."""

    def dated() -> Iterator[tuple[str, Example]]:
        for patent in store.scan(seed=seed):
            if found := example(patent, scheme):
                yield str(patent.published or patent.published_in or ""), found

    drawn = sorted(islice(dated(), limit), key=lambda item: item[0])
    if not drawn:
        raise TrainingError(
            f"The store has no English record with {scheme.upper()} classes and a claim or abstract."
        )
    return [found for _, found in drawn]


def latest_apart(oldest_first: list[Example]) -> tuple[list[Example], list[Example]]:
    """Training and validation examples. Continuations repeat a text, and it counts on one side only."""
    if len(oldest_first) < MIN_RECORDS:
        raise TrainingError(
            f"Training needs at least {MIN_RECORDS} classified records, and has {len(oldest_first)}."
        )
    count = min(MAX_VALIDATION_RECORDS, round(VALIDATION_SHARE * len(oldest_first)))
    training, validation = oldest_first[:-count], oldest_first[-count:]
    unseen = {text for text, _ in validation}
    return [item for item in training if item[0] not in unseen], validation
