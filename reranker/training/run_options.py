"""What the user decides about a training run."""

from dataclasses import dataclass
from pathlib import Path

CHECKPOINT = "checkpoint.pt"

Example = tuple[str, frozenset[str]]
"""What the classifier learns from: a text and its subclasses."""


@dataclass(frozen=True)
class Run:
    out: Path
    base: str
    """A pretrained model, or a trained folder to continue from."""
    seed: int = 0
    epochs: float = 2
    minutes: float | None = None
    """Of fine-tuning, over all resumed runs. The learning rate reaches zero at this or the last epoch."""
    learning_rate: float = 5e-4
    device: str = "auto"
    command: str = ""
    layers: int | None = None
    """How many of a pretrained base's layers to keep."""
    condensed: bool = False
    """Whether a pretrained base learns to read condensed input."""
    data: str = ""
    """What the model card says of the training data, and whom it credits."""
