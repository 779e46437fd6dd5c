"""Rewrites of a fused BERT graph for a CPU that reads one unpadded row at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from onnx import helper, numpy_helper


def tune_for_cpu(model: Any) -> None:
    """Swap the fused operators whose CPU kernels are slow for equal ones that are fast."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    read = {name for node in graph.node for name in node.input}
    nodes: list[Any] = []
    for node in graph.node:
        if node.op_type == "Attention":
            nodes += _flash_attention(graph, node, weights)
        elif node.op_type == "SkipLayerNormalization" and not read.intersection(
            filter(None, node.output[1:])
        ):
            nodes += _plain_norm(node)
        else:
            nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)


def _flash_attention(graph: Any, node: Any, weights: dict[str, Any]) -> Iterator[Any]:
    """MultiHeadAttention takes its tiled kernel only when it has neither bias nor mask."""
    hidden, weight, bias = node.input[:3]
    matrix, vector = numpy_helper.to_array(weights[weight]), numpy_helper.to_array(weights[bias])
    names = [f"{node.name}/{part}" for part in ("query", "key", "value")]
    for name, w, b in zip(names, np.split(matrix, 3, axis=1), np.split(vector, 3), strict=True):
        graph.initializer.extend(
            [numpy_helper.from_array(w, f"{name}/w"), numpy_helper.from_array(b, f"{name}/b")]
        )
        yield helper.make_node("MatMul", [hidden, f"{name}/w"], [f"{name}/product"], f"{name}/MatMul")
        yield helper.make_node("Add", [f"{name}/product", f"{name}/b"], [name], f"{name}/Add")
    heads = helper.get_node_attr_value(node, "num_heads")
    yield helper.make_node(
        "MultiHeadAttention", names, node.output[:1], node.name, domain="com.microsoft", num_heads=heads
    )


def _plain_norm(node: Any) -> Iterator[Any]:
    """SkipLayerNormalization's CPU kernel is not vectorised; LayerNormalization's is."""
    total, skip, gain, offset, *bias = node.input
    for i, term in enumerate([*bias, skip]):
        yield helper.make_node("Add", [total, term], [total := f"{node.name}/sum{i}"], f"{node.name}/Add{i}")
    epsilon = helper.get_node_attr_value(node, "epsilon")
    yield helper.make_node(
        "LayerNormalization", [total, gain, offset], node.output[:1], node.name, epsilon=epsilon
    )
