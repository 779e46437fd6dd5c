"""Exporting a model to ONNX and checking it against torch. Runs as a process of its own."""

import json
import logging
import shutil
import sys
import warnings
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnx
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from optimum.exporters.onnx import onnx_export_from_model

from reranker.errors import ModelError, RerankerError
from reranker.export.deberta import write_graph
from reranker.export.graph import tune_for_cpu
from reranker.export.last_layer import shorten_last_layer
from reranker.export.probes import TOLERANCE, difference, probe_rows
from reranker.models.manifest import ModelTask, base_of
from reranker.runtime.exports import CPU_GRAPH, CUDA_GRAPH, FACTS, FP32_GRAPH
from reranker.runtime.session import Session
from reranker.runtime.windows import SENTENCE_PIECES, Windows
from reranker.training.network import load_network


def export(model: str, task: ModelTask, folder: Path) -> None:
    """Writes cpu.onnx (int8), cuda.onnx (fp16), fp32.onnx, the tokenizer and the check's figures."""
    network = load_network(model, task)
    windows = network.windows()
    rows = probe_rows(windows, task)
    with torch.no_grad():
        expected = network.outputs(rows).numpy()
    config = network.model.config
    full_layers = config.num_hidden_layers - (task != "classifier" and shorten_last_layer(network.model))
    onnx_task = "text-classification" if task == "reranker" else "feature-extraction"
    onnx_export_from_model(
        network.model, folder, task=onnx_task, do_validation=False, library_name="transformers"
    )
    if task == "embedder":
        shutil.copyfile(base_of(model, task).folder / SENTENCE_PIECES, folder / SENTENCE_PIECES)
    else:
        windows.save(folder)

    def error_of(name: str) -> float:
        session = Session(folder / name, "cpu", config.pad_token_id)
        return difference(np.concatenate([session.run([row]) for row in rows]), expected)

    for device in ("cuda", "cpu"):
        options = FusionOptions("bert")
        options.enable_embed_layer_norm = task != "embedder"  # Its table of tokens is quantised by itself.
        if device == "cpu":
            options.disable_attention_mask()  # A CPU reads one row at a time, with no padding.
        graph = optimize_model(
            str(folder / "model.onnx"),
            "bert",
            config.num_attention_heads,
            config.hidden_size,
            options,
            opt_level=0,
        )
        # A pattern that does not match is passed over in silence, at twice the cost per pair.
        fused = graph.get_fused_operator_statistics()["Attention"]
        if fused != full_layers and config.model_type == "bert":
            raise ModelError(f"Only {fused} of the {full_layers} attention blocks of {model} were fused.")
        graph.model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
        graph.topological_sort()
        if device == "cuda":
            graph.convert_float_to_float16(keep_io_types=True, use_symbolic_shape_infer=False)
            graph.save_model_to_file(str(folder / CUDA_GRAPH))
        else:
            tune_for_cpu(graph.model)
            graph.prune_graph()
            graph.save_model_to_file(str(folder / FP32_GRAPH))
    (folder / "model.onnx").unlink()
    errors = {"fp32": error_of(FP32_GRAPH)}
    if not errors["fp32"] <= TOLERANCE["fp32"]:
        raise ModelError(f"The export of {model} differs from torch by {errors['fp32']:.3g}.")
    # Full-range int8 saturates on x86 processors without VNNI; 7-bit weights do not.
    for precision in ("int8", "int7"):
        _quantise(folder, task, seven_bits=precision == "int7")
        errors[precision] = error_of(CPU_GRAPH)
        if errors[precision] <= TOLERANCE["int8"]:
            break
    else:
        shutil.copy(folder / FP32_GRAPH, folder / CPU_GRAPH)
        precision = "fp32"
    _set_weights_apart(folder / CPU_GRAPH)
    if task == "embedder":
        (folder / FP32_GRAPH).unlink()  # 430 MB that nothing runs
    else:
        _set_weights_apart(folder / FP32_GRAPH)
    facts: dict[str, Any] = {
        "window": network.window,
        "pad": config.pad_token_id,
        "precisions": {CPU_GRAPH: precision, CUDA_GRAPH: "fp16", FP32_GRAPH: "fp32"},
        "fused_attention": fused,
        "errors": errors,
        "probes": expected.tolist(),
    }
    (folder / FACTS).write_text(json.dumps(facts), encoding="utf-8")


def export_entailment(model: str, folder: Path) -> None:
    """Writes cpu.onnx (int8), the tokenizer and the check's figures."""
    base = base_of(model, "entailment").folder
    network = transformers.DebertaV2ForSequenceClassification.from_pretrained(base, use_safetensors=True)
    window = network.config.max_position_embeddings
    windows = Windows.load(base, window)
    windows.save(folder)
    rows = probe_rows(windows, "entailment")
    with torch.no_grad():
        expected = torch.cat([network(torch.tensor(row.ids)[None]).logits.softmax(-1) for row in rows])
    write_graph(network, folder / CPU_GRAPH)
    _set_weights_apart(folder / CPU_GRAPH)
    session = Session(folder / CPU_GRAPH, "cpu", 0)
    error = float(np.abs(np.concatenate([session.run([row]) for row in rows]) - expected.numpy()).max())
    if not error <= TOLERANCE["int8"]:
        raise ModelError(f"The export of {model} differs from torch by {error:.3g}.")
    facts = {"window": window, "pad": 0, "precisions": {CPU_GRAPH: "int8"}, "errors": {"int8": error}}
    (folder / FACTS).write_text(json.dumps(facts), encoding="utf-8")


def _set_weights_apart(graph: Path) -> None:
    """ONNX Runtime maps such a file into memory. That starts five times faster than parsing the weights."""
    weights = graph.with_name(f"{graph.name}.data")
    onnx.save(onnx.load(graph), graph, save_as_external_data=True, location=weights.name)
    shutil.copymode(graph, weights)  # A server may run as another user.


def _quantise(folder: Path, task: ModelTask, *, seven_bits: bool) -> None:
    quantize_dynamic(
        folder / FP32_GRAPH,
        folder / CPU_GRAPH,
        # Nine tenths of the embedder are its table of tokens, which Gather reads.
        op_types_to_quantize=["MatMul", "Gather"] if task == "embedder" else ["MatMul"],
        per_channel=True,
        reduce_range=seven_bits,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        if sys.argv[2] == "entailment":
            export_entailment(sys.argv[1], Path(sys.argv[3]))
        else:
            export(sys.argv[1], cast(ModelTask, sys.argv[2]), Path(sys.argv[3]))
    except RerankerError as error:
        sys.exit(str(error))
