"""The last layer of a model that reads only its first token, cut down to that."""

from typing import Any

from torch import Tensor, nn


class FirstToken(nn.Module):
    """Computes only the first token."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.attention: Any = layer.attention
        self.intermediate: Any = layer.intermediate
        self.output: Any = layer.output

    def forward(self, hidden: Tensor, attention_mask: Tensor | None = None, *_: Any, **__: Any) -> Any:
        own, first = self.attention.self, hidden[:, :1]

        def heads(tensor: Tensor) -> Tensor:
            shape = (tensor.shape[0], -1, own.num_attention_heads, own.attention_head_size)
            return tensor.reshape(shape).transpose(1, 2)

        scores = (
            heads(own.query(first)) @ heads(own.key(hidden)).transpose(2, 3) * own.attention_head_size**-0.5
        )
        if attention_mask is not None:
            scores = scores + attention_mask[:, :, :1]
        context = (scores.softmax(-1) @ heads(own.value(hidden))).reshape(-1, 1, own.all_head_size)
        attended = self.attention.output(context, first)
        output = self.output(self.intermediate(attended), attended)
        return (output,)


def shorten_last_layer(model: Any) -> bool:
    """Saves most of one layer's work on the architectures whose layers are BERT's."""
    if model.config.model_type not in {"bert", "roberta", "xlm-roberta", "electra"}:
        return False
    layers = next(module for name, module in model.named_modules() if name.endswith("encoder.layer"))
    layers[-1] = FirstToken(layers[-1])
    return True
