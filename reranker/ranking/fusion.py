"""The default order: a few weights over the first stage's evidence and the model's."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

from reranker.errors import ModelError
from reranker.models.manifest import SHIPPED
from reranker.ranking import scores

FUSION = "fusion.json"
FIRST_STAGE = ("lexical", "embedding")
MODEL = ("label", "sigmoid", "best", "picked", "summary")
PICKS = 2

Signals = Mapping[str, float]


def model_signals(reading: scores.Reading, summary: float | None) -> dict[str, float]:
    """Probabilities go in as log odds, because among good candidates most are close to 1."""
    picked = fmean(map(scores.log_odds, reading.picked[:PICKS]))
    return {
        "label": scores.label(reading),
        "sigmoid": scores.log_odds(scores.sigmoid(reading)),
        "best": scores.log_odds(scores.best(reading)),
        "picked": picked,
        "summary": picked if summary is None else scores.log_odds(summary),
    }


@dataclass(frozen=True)
class Fusion:
    first_stage: dict[str, float]
    """Weights without the cross-encoder. They decide which candidates it reads."""
    weights: dict[str, float]
    offset: float = 0.0

    @classmethod
    def of(cls, model: str) -> "Fusion":
        """The weights stored with the model, or else the shipped ones."""
        path = Path(model) / FUSION if (Path(model) / FUSION).is_file() else SHIPPED / "reranker" / FUSION
        try:
            return cls(**json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise ModelError(f"{path} is damaged ({error}). Fit it again: claimrank train fusion") from error

    def write(self, folder: Path) -> None:
        (folder / FUSION).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    def before_reading(self, signals: Signals) -> float:
        return sum(weight * signals[name] for name, weight in self.first_stage.items())

    def after_reading(self, signals: Signals) -> float:
        return scores.logistic(
            self.offset + sum(weight * signals[name] for name, weight in self.weights.items())
        )
