"""The default order: a few weights over what the search knows of a document and what the models say."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

from reranker.errors import ModelError
from reranker.models.manifest import SHIPPED
from reranker.ranking import scores
from reranker.ranking.closeness import Closeness
from reranker.ranking.scores import Signals, weighted

FUSION = "fusion.json"
RECORDS = ("cited", "same_citations", "classes", "own_classes")
FIRST_STAGE = ("lexical", "embedding", *RECORDS)
MODEL = ("label", "best", "summary")
"""The signals that are fitted. A model folder of format 1 may also weigh `sigmoid` and `picked`."""
PICKS = 2
SUMMARY_BELOW_BEST = 3
"""A description may disclose what its abstract never mentions. So for the label, the abstract's log odds
are at most so far below those of the best piece."""


def model_signals(sample: scores.Sample, summary: float | None) -> dict[str, float]:
    """Probabilities go in as log odds, which keep the differences close to 0 and 1."""
    picked = fmean(map(scores.log_odds, sample.picked[:PICKS]))
    best = scores.log_odds(scores.best(sample))
    of_summary = picked if summary is None else scores.log_odds(summary)
    return {
        "label": scores.label(sample),
        "sigmoid": scores.log_odds(scores.sigmoid(sample)),
        "best": best,
        "picked": picked,
        "summary": of_summary,
        "summary_agrees": max(of_summary, best - SUMMARY_BELOW_BEST),
    }


@dataclass(frozen=True)
class Fusion:
    first_stage: dict[str, float]
    """Weights without the cross-encoder. They decide which candidates it reads."""
    weights: dict[str, float]
    offset: float
    closeness: Closeness
    priors: dict[str, float]
    """Weights that are set, not fitted. Art that is only earlier-filed has its odds halved."""

    @classmethod
    def of(cls, model: str) -> "Fusion":
        """The weights stored with the model. The shipped ones stand in for any that it lacks."""
        shipped = json.loads((SHIPPED / "reranker" / FUSION).read_bytes())
        path = Path(model) / FUSION
        try:
            own = json.loads(path.read_bytes()) if path.is_file() else shipped
            first_stage, weights = (
                {name: shipped[stage][name] for name in RECORDS} | own[stage]
                for stage in ("first_stage", "weights")
            )
            closeness = Closeness(**own.get("closeness", shipped["closeness"]))
            return cls(
                first_stage, weights, own.get("offset", 0.0), closeness, own.get("priors", shipped["priors"])
            )
        except (ValueError, TypeError, KeyError) as error:
            raise ModelError(f"{path} is damaged ({error}). Fit it again: claimrank train fusion") from error

    def write(self, folder: Path) -> None:
        (folder / FUSION).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    def before_reading(self, signals: Signals) -> float:
        return weighted(self.first_stage | self.priors, signals)

    def of_records(self, signals: Signals) -> float:
        """What a document's classes and citations add to its sum."""
        return weighted({name: self.weights[name] for name in RECORDS}, signals)

    def after_reading(self, signals: Signals, most_of_records: float = 0) -> float:
        """Taking off the most that any candidate's record adds keeps one scale with and without records."""
        return scores.logistic(self.offset + weighted(self.weights | self.priors, signals) - most_of_records)
