"""BERT's forward pass as a CPU trains it fastest: the rows end to end, with no padding between them."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from reranker.runtime.windows import Row

# Few distinct lengths, because oneDNN compiles a kernel for each shape.
LENGTH_STEP = 32


def packed_logits(model: Any, rows: Sequence[Row]) -> Tensor:
    """One logit a row. The last layer computes only each row's first token, since the head reads no other."""
    filler = np.zeros(LENGTH_STEP - sum(len(row.ids) for row in rows) % LENGTH_STEP, np.int64)
    rows = [*rows, Row(filler, filler)]
    lengths = [len(row.ids) for row in rows]
    hidden = model.bert.embeddings(
        input_ids=torch.from_numpy(np.concatenate([row.ids for row in rows]))[None],
        token_type_ids=torch.from_numpy(np.concatenate([row.types for row in rows]))[None],
        position_ids=torch.cat([torch.arange(length) for length in lengths])[None],
    )[0].to(model.dtype)
    *lower, last = model.bert.encoder.layer
    for layer in lower:
        hidden = _layer(layer, hidden, lengths, hidden, lengths)
    first = _layer(last, hidden[[0, *accumulate(lengths[:-1])]], [1] * len(rows), hidden, lengths)
    logits: Tensor = model.classifier(model.bert.pooler(first[:-1, None]))
    return logits[:, 0].float()


def _layer(layer: Any, wanted: Tensor, counts: list[int], hidden: Tensor, lengths: list[int]) -> Tensor:
    """The layer's output for the `wanted` tokens, of which each row has its `counts`."""
    own = layer.attention.self

    def by_row(tokens: Tensor, sizes: list[int]) -> list[Tensor]:
        heads = tokens.float().view(1, len(tokens), own.num_attention_heads, -1)
        return [row.transpose(1, 2) for row in torch.split(heads, sizes, dim=1)]

    queries = by_row(own.query(wanted), counts)
    keys, values = by_row(own.key(hidden), lengths), by_row(own.value(hidden), lengths)
    with torch.autocast("cpu", enabled=False):  # Attention is twice as fast in fp32 as in bf16.
        rows = map(scaled_dot_product_attention, queries, keys, values)
        context = torch.cat([row.transpose(1, 2) for row in rows], dim=1)
    attended = layer.attention.output(context.view(wanted.shape).to(wanted.dtype), wanted)
    output: Tensor = layer.output(layer.intermediate(attended), attended)
    return output
