"""The model card that goes with each trained adapter."""

from collections.abc import Mapping

from reranker.models.manifest import ModelTask, read_manifest
from reranker.training.run_options import Run

_PURPOSE = {
    "reranker": (
        "Gives the probability that a piece of a description belongs with a patent claim (Freunek and Bodmer "
        "2021). It orders search results. It does not judge novelty, and it reads English only."
    ),
    "classifier": (
        "Suggests subclasses for a patent claim (Lee and Hsiang, PatentBERT). It knows only the subclasses "
        "of its training data, and it reads English only."
    ),
}
_CONDENSED = (
    " It needs claimrank's condensed input, in which filler and repeats are dropped, and token types mark "
    "the shared and the repeated words."
)


def write_card(run: Run, task: ModelTask, facts: Mapping[str, object]) -> None:
    manifest = read_manifest(str(run.out), task)
    assert manifest
    layers = f"the first {manifest.layers} layers of " if manifest.layers else ""
    condensed = _CONDENSED if manifest.condensed else ""
    rows = "\n".join(f"| {name} | {value} |" for name, value in facts.items())
    (run.out / "README.md").write_text(
        f"---\nbase_model: {manifest.base}\nlibrary_name: peft\nlanguage: en\n---\n\n"
        f"# claimrank {task}\n\nA LoRA adapter for {layers}`{manifest.base}`. {_PURPOSE[task]}{condensed}\n\n"
        f"## Training\n\n```sh\n{run.command}\n```\n\n| | |\n| --- | --- |\n{rows}\n| Seed | {run.seed} |\n\n"
        f"## Data\n\n{run.data or 'The records of the store that it was trained on.'}\n",
        encoding="utf-8",
    )
