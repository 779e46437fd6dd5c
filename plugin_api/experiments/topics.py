"""Topics and relevance judgments: from files, or from the store's own examiner citations."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from indexer.claims.sets import first_independent
from indexer.errors import InputError, describe_invalid
from indexer.stores.conditions import CITING, narrowed
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.typed_files import decode

Qrels = dict[str, dict[str, int]]


class Topic(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str
    claim: str | None = None
    patent: str | None = None
    """A stored patent to search from. It takes the place of `claim`."""
    query: str | None = None
    before: str | None = None
    exclude: list[str] | None = None

    @model_validator(mode="after")
    def _has_subject(self) -> Self:
        if self.claim is None and not self.patent:
            raise ValueError("it has no claim and no patent")
        return self

    def fields(self) -> dict[str, Any]:
        """As a search request has them."""
        subject = {"patent": self.patent} if self.patent else {"claim": self.claim}
        return subject | {name: value for name, value in self if value and name not in ("id", "claim")}


@dataclass(frozen=True)
class Task:
    topics: list[Topic]
    qrels: Qrels

    def judged(self, sample: int | None = None) -> "Task":
        """The topics that have a relevant document, or a seeded sample of them that grows by adding."""
        wanted = relevant(self.qrels)
        topics = [topic for topic in self.topics if topic.id in wanted]
        if not topics:
            raise InputError("No topic has a relevant document in the judgments. Do their topic ids agree?")
        if sample:
            topics = sorted(topics, key=lambda topic: random.Random(topic.id).random())[:sample]
        return Task(topics, {topic.id: self.qrels[topic.id] for topic in topics})


def read_topics(path: Path) -> list[Topic]:
    topics: dict[str, Topic] = {}
    for number, line in _lines(path):
        try:
            topic = Topic.model_validate_json(line)
        except ValidationError as error:
            cause = describe_invalid(error.errors())
            raise InputError(
                f"{path}, line {number}: {cause}. Each line is a JSON object with id and claim or patent."
            ) from None
        if topics.setdefault(topic.id, topic) != topic:
            raise InputError(f"{path}, line {number}: another topic has the id {topic.id}.")
    return list(topics.values())


def read_qrels(path: Path) -> Qrels:
    qrels: Qrels = {}
    for number, line in _lines(path):
        try:
            topic, _, document, grade = line.split()
            qrels.setdefault(topic, {})[document] = int(grade)
        except ValueError:
            raise InputError(
                f"{path}, line {number}: expected TREC qrels, such as `topic 0 US1234567 1`."
            ) from None
    return qrels


def relevant(qrels: Qrels) -> dict[str, list[str]]:
    found = {topic: [key for key, grade in grades.items() if grade > 0] for topic, grades in qrels.items()}
    return {topic: keys for topic, keys in found.items() if keys}


def task_from_store(store: StoreReader, filters: Filters | None = None, sample: int | None = None) -> Task:
    """Each patent's first claim, searched up to its priority date, for what its examiner cited.

    A record with no claims gives its abstract. For a sample, only as much of the store is read as is needed.
    """
    topics: list[Topic] = []
    qrels: Qrels = {}
    citing = narrowed(filters or Filters(), CITING)
    for patent in store.scan(citing, seed=0 if sample else None):
        if len(topics) == sample:
            break
        named = [citation.id for citation in patent.citations if citation.by == "examiner"]
        claim = first_independent(patent.claims) if named else None
        text = claim.text if claim else patent.abstract
        if not (named and text and patent.english) or not (
            cited := [ids[0] for ids in store.resolve(named).values()]
        ):
            continue
        family = sorted({patent.id, *(member.id for member in store.family(patent))})
        if grades := {key: 1 for key in cited if key not in family}:
            date = patent.priority or patent.filed
            topics.append(Topic(id=patent.id, claim=text, before=date and date.isoformat(), exclude=family))
            qrels[patent.id] = grades
    if not topics:
        raise InputError(
            "No patent in the store has an examiner's citation that is in the store too. "
            "Give --topics and --qrels."
        )
    return Task(topics, qrels)


def _lines(path: Path) -> list[tuple[int, str]]:
    text = decode(path.read_bytes(), str(path))
    return [(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
