"""The peers' side of speed.py, run in their own environment: loads each, then times it whenever asked."""

import json
import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

# OpenVINO sends usage statistics unless it finds itself in CI.
os.environ |= {"CI": "true", "NNCF_CI": "1", "HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}

Pairs = list[tuple[str, str]]
Scorer = Callable[[Pairs], list[float]]


def cross_encoder(folder: Path, batch: int = 32, **options: object) -> Scorer:
    import torch
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(str(folder), device="cpu", activation_fn=torch.nn.Identity(), **options)
    return lambda pairs: model.predict(pairs, batch_size=batch).tolist()


def openvino_int8(folder: Path, pairs: Pairs) -> Path:
    """Static int8, as sentence-transformers exports it, but calibrated on these pairs."""
    import nncf
    import openvino
    from sentence_transformers import CrossEncoder
    from transformers import AutoTokenizer

    out = folder.with_name("openvino")
    CrossEncoder(str(folder), backend="openvino").save_pretrained(str(out))
    tokenizer, path = AutoTokenizer.from_pretrained(folder), next(out.rglob("openvino_model.xml"))
    rows = nncf.Dataset([dict(tokenizer(*pair, truncation=True, return_tensors="np")) for pair in pairs])
    graph = openvino.Core().read_model(path)
    graph = nncf.quantize(graph, rows, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(pairs))
    quantised = folder.with_name("int8")
    shutil.copytree(folder, quantised, ignore=shutil.ignore_patterns("*.safetensors", "*.onnx"))
    openvino.save_model(graph, quantised / "openvino_model.xml", compress_to_fp16=False)
    return quantised


def fastembed(folder: Path) -> Scorer:
    from fastembed.common.model_description import ModelSource
    from fastembed.rerank.cross_encoder import TextCrossEncoder

    TextCrossEncoder.add_custom_model(
        "claimrank/same", ModelSource(hf="claimrank/same"), model_file="model.onnx"
    )
    model = TextCrossEncoder("claimrank/same", specific_model_path=str(folder))
    return lambda pairs: list(model.rerank_pairs(pairs))


def main() -> None:
    folder, replies = Path(sys.argv[1]), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # The libraries print.
    texts = json.loads((folder / "pairs.json").read_text())
    inputs = {name: list(map(tuple, pairs)) for name, pairs in texts.items()}
    plain = folder.with_name("onnx")
    shutil.copytree(folder, plain, ignore=shutil.ignore_patterns("*.safetensors"))
    int8 = openvino_int8(folder, inputs["condensed"][::8])
    openvino = {"backend": "openvino"}
    peers = {
        "CrossEncoder, torch defaults": cross_encoder(folder),
        "CrossEncoder, OpenVINO int8, default batches": cross_encoder(int8, **openvino),
        "CrossEncoder, OpenVINO int8, batches of 4": cross_encoder(int8, 4, **openvino),
        "CrossEncoder, OpenVINO int8, batches of 1": cross_encoder(int8, 1, **openvino),
        "fastembed": fastembed(plain),
    }
    for score in peers.values():
        score(inputs["condensed"][:4])
    print(json.dumps(list(peers)), file=replies)
    for name, text in map(json.loads, sys.stdin):
        started = time.perf_counter()
        logits = peers[name](inputs[text])
        print(json.dumps([time.perf_counter() - started, logits]), file=replies)


if __name__ == "__main__":
    main()
