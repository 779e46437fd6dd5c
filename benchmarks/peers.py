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

Scorer = Callable[[str, list[str]], list[float]]


def cross_encoder(folder: Path, batch: int = 32, **options: object) -> Scorer:
    import torch
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(str(folder), device="cpu", activation_fn=torch.nn.Identity(), **options)
    return lambda claim, pieces: model.predict(
        [(claim, piece) for piece in pieces], batch_size=batch
    ).tolist()


def openvino_int8(folder: Path, pairs: list[tuple[str, str]]) -> Path:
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
    return lambda claim, pieces: list(model.rerank(claim, pieces))


def main() -> None:
    folder, replies = Path(sys.argv[1]), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # The libraries print.
    groups = json.loads((folder / "pairs.json").read_text())
    plain = folder.with_name("onnx")
    shutil.copytree(folder, plain, ignore=shutil.ignore_patterns("*.safetensors"))
    int8 = openvino_int8(folder, [(claim, piece) for claim, pieces in groups for piece in pieces[:3]])
    openvino = {"backend": "openvino"}
    peers = {
        "CrossEncoder, torch defaults": cross_encoder(folder),
        "CrossEncoder, OpenVINO int8, default batches": cross_encoder(int8, **openvino),
        "CrossEncoder, OpenVINO int8, batches of 4": cross_encoder(int8, 4, **openvino),
        "CrossEncoder, OpenVINO int8, batches of 1": cross_encoder(int8, 1, **openvino),
        "fastembed": fastembed(plain),
    }
    for score in peers.values():
        score(groups[0][0], groups[0][1][:4])
    print(json.dumps(list(peers)), file=replies)
    for name in sys.stdin:
        started = time.perf_counter()
        logits = [logit for claim, pieces in groups for logit in peers[name.strip()](claim, pieces)]
        print(json.dumps([time.perf_counter() - started, logits]), file=replies)


if __name__ == "__main__":
    main()
