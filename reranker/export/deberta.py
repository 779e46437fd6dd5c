"""Exporting the entailment model, a DeBERTa. It has one graph, for the CPU."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

BLOCK = 128
"""So many numbers share a scale. With one scale for a whole layer, int8 changes one answer in eight."""


class Unpadded(nn.Module):
    """The network for one row. It attends only over the distances that the row has."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, self.config = model, model.config
        window, buckets = self.config.max_position_embeddings, self.config.position_buckets
        bucket = make_log_bucket_position(torch.arange(window - 1, -window, -1), buckets, window)
        distances = model.deberta.encoder.get_rel_embedding()[bucket.long() + buckets]
        attentions = [layer.attention.self for layer in model.deberta.encoder.layer]
        self.keys = [self._heads(one.key_proj(distances)).detach() for one in attentions]
        self.queries = [self._heads(one.query_proj(distances.flip(0))).detach() for one in attentions]
        model.deberta.embeddings.word_embeddings.half()  # Two thirds of the model are this table.

    def forward(self, ids: Tensor) -> Any:
        embeddings, layers = self.model.deberta.embeddings, self.model.deberta.encoder.layer
        hidden = embeddings.LayerNorm(embeddings.word_embeddings(ids[0]).float())
        for layer, keys, queries in zip(layers, self.keys, self.queries, strict=True):
            own = layer.attention.self
            query, key, value = (
                self._heads(f(hidden)) for f in (own.query_proj, own.key_proj, own.value_proj)
            )
            by_place = _by_distance(query, keys) + _by_distance(key, queries).transpose(1, 2)
            scores = (query @ key.transpose(1, 2) + by_place) * (3 * own.attention_head_size) ** -0.5
            if layer is layers[-1]:  # The head reads only the first token.
                scores, hidden = scores[:, :1], hidden[:1]
            hidden = layer.attention.output((scores.softmax(-1) @ value).transpose(0, 1).flatten(1), hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
        return self.model.classifier(self.model.pooler(hidden[None])).softmax(-1)

    def _heads(self, tokens: Tensor) -> Tensor:
        return tokens.reshape(tokens.shape[0], self.config.num_attention_heads, -1).transpose(0, 1)


def _by_distance(tokens: Tensor, distances: Tensor) -> Tensor:
    """Each token's score for its distance to each other. Reading in shorter rows shifts each row by one."""
    heads, count, middle = tokens.shape[0], tokens.shape[1], distances.shape[1] // 2
    scores = tokens @ distances[:, middle - count + 1 : middle + count].transpose(1, 2)
    return scores.flatten(1)[:, count - 1 : -1].reshape(heads, count, -1)[..., :count]


def write_graph(model: Any, path: Path) -> None:
    """Its output is the probability of a contradiction, of an entailment and of neither."""
    example, axes = torch.ones(1, 8, dtype=torch.long), {"input_ids": {1: "tokens"}}
    torch.onnx.export(Unpadded(model), (example,), path, input_names=[*axes], dynamic_axes=axes, dynamo=False)
    exported = onnx.load(path)
    weights = {tensor.name: tensor for tensor in exported.graph.initializer}
    for node in exported.graph.node:
        if node.op_type == "Gemm":
            exported.graph.initializer.append(_in_blocks(node, weights[node.input[1]]))
    exported.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    onnx.save(exported, path)


def _in_blocks(node: Any, weight: Any) -> Any:
    """Turns a linear layer into one that computes in int8, and returns its scales."""
    outputs, inputs = weight.dims
    blocks = numpy_helper.to_array(weight).reshape(outputs, -1, BLOCK)
    scales = numpy_helper.from_array(np.abs(blocks).max(axis=2) / 127, f"{weight.name}/scales")
    rounded = np.round(blocks / numpy_helper.to_array(scales)[..., None]) + 128
    weight.CopyFrom(numpy_helper.from_array(rounded.astype(np.uint8), weight.name))
    operands = [node.input[0], weight.name, scales.name, "", "", node.input[2]]
    shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
    node.CopyFrom(helper.make_node("MatMulNBits", operands, node.output, domain="com.microsoft", **shape))
    return scales
