"""The torch networks: a pretrained BERT-type base, with a LoRA adapter on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors import SafetensorError
from safetensors.torch import save
from tokenizers import Tokenizer
from torch import Tensor, nn

from reranker.errors import DeviceError, ModelError, first_line
from reranker.models.manifest import ADAPTER, Manifest, ModelTask, base_of, read_manifest
from reranker.runtime.condensing import MARKS, Condenser
from reranker.runtime.windows import Row, Windows, padded
from reranker.training.packed import packed_logits

RANK = 32


@dataclass
class Network:
    model: Any
    manifest: Manifest
    tokenizer: Any
    adapted: bool
    """Whether it came with a trained adapter."""

    @property
    def window(self) -> int:
        return int(min(512, self.model.config.max_position_embeddings, self.tokenizer.model_max_length))

    def windows(self) -> Windows:
        tokenizer = Tokenizer.from_str(self.tokenizer.backend_tokenizer.to_str())
        return Windows(tokenizer, self.window, Condenser.of(tokenizer) if self.manifest.condensed else None)

    def inputs(self, rows: Sequence[Row]) -> dict[str, Tensor]:
        # Few distinct lengths, because oneDNN compiles a kernel for each shape.
        length = min(self.window, -(-max(len(row.ids) for row in rows) // 16) * 16)
        inputs = padded(rows, self.tokenizer.pad_token_id, length)
        if getattr(self.model.config, "type_vocab_size", 0) < 2:
            del inputs["token_type_ids"]
        return {name: torch.from_numpy(array).to(self.model.device) for name, array in inputs.items()}

    def outputs(self, rows: Sequence[Row]) -> Tensor:
        """A reranker's logit for each row; else the row's first or mean token vector, of length 1."""
        device = self.model.device.type
        # On a reranker's long rows, padding costs a CPU more than batching saves.
        size = 64 if device != "cpu" else 1 if self.manifest.task == "reranker" else 4
        results = []
        # The cache of cast weights is shared between threads, which would make rounding depend on timing.
        with torch.autocast(device, torch.bfloat16, self.model.dtype == torch.bfloat16, cache_enabled=False):
            if (
                device == "cpu"
                and self.manifest.task == "reranker"
                and self.model.config.model_type == "bert"
            ):
                return packed_logits(self.model, rows)
            for start in range(0, len(rows), size):
                inputs = self.inputs(rows[start : start + size])
                output = self.model(**inputs)[0].float()
                if self.manifest.task == "reranker":
                    results.append(output[:, 0])
                elif self.manifest.task == "embedder":
                    results.append(nn.functional.normalize(output[:, 0], dim=-1))
                else:
                    total = (output * inputs["attention_mask"][..., None]).sum(1)
                    results.append(nn.functional.normalize(total, dim=-1))
        return torch.cat(results)

    def prepare_training(self, device: str) -> None:
        """Add an adapter if there is none, and hold the frozen weights in bf16 where that is faster."""
        if device == "cuda" and not torch.cuda.is_available():
            raise DeviceError(
                "--device cuda: torch finds no GPU. Install an NVIDIA driver and torch's CUDA build."
            )
        cuda = device != "cpu" and torch.cuda.is_available()
        if not self.adapted:
            task = "SEQ_CLS" if self.manifest.task == "reranker" else None
            marks = ["token_type_embeddings"] if self.manifest.condensed else None
            config = LoraConfig(
                r=RANK, lora_alpha=RANK, target_modules="all-linear", task_type=task, modules_to_save=marks
            )
            self.model = get_peft_model(self.model, config)
        if torch.cuda.is_bf16_supported() if cuda else torch.cpu._is_avx512_bf16_supported():
            for name, parameter in self.model.named_parameters():
                if not parameter.requires_grad and "LayerNorm" not in name:
                    parameter.data = parameter.data.bfloat16()
        for module in self.model.modules():
            if hasattr(module, "cast_input_dtype_enabled"):
                module.cast_input_dtype_enabled = False  # Autocast would only cast it back.
        # eval(): dropout would cost a CPU more time than it earns in so short a run.
        self.model.to("cuda" if cuda else "cpu").eval()

    def save_adapter(self, folder: Path) -> None:
        config = self.model.peft_config["default"]
        config.base_model_name_or_path = self.manifest.base
        config.save_pretrained(folder)
        weights = get_peft_model_state_dict(self.model, save_embedding_layers=False)
        # save_file would leave it unreadable to a server that runs as another user.
        (folder / ADAPTER).write_bytes(save({name: tensor.cpu().half() for name, tensor in weights.items()}))


def load_network(
    model: str, task: ModelTask, *, training: bool = False, layers: int | None = None, condensed: bool = False
) -> Network:
    """A trained folder or a pretrained base. Unless it is for training, its adapter is merged in.

    `layers` and `condensed` shape a pretrained base. A trained model keeps the shape that it has.
    """
    transformers.logging.set_verbosity_error()
    trained = read_manifest(model, task)
    base = base_of(model, task)
    manifest = trained or Manifest(
        task, base.name, base.sha256, base.revision, layers=layers, condensed=condensed
    )
    folder = base.folder
    options: dict[str, Any] = {
        "use_safetensors": True,
        "attn_implementation": "eager",
        "dtype": torch.float32,
    }
    try:
        if task == "reranker":
            network, report = transformers.AutoModelForSequenceClassification.from_pretrained(
                folder,
                num_labels=1,
                ignore_mismatched_sizes=True,
                output_loading_info=True,
                trust_remote_code=False,
                **options,
            )
            _check_head(model, report, headless=training or trained is not None)
        else:
            network = transformers.AutoModel.from_pretrained(folder, trust_remote_code=False, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise ModelError(f"{base.name} is not a BERT-type model: {first_line(error)}") from error
    _reshape(network, manifest)
    if trained:
        try:
            network = PeftModel.from_pretrained(network, model, is_trainable=training, torch_device="cpu")
        except (SafetensorError, ValueError, RuntimeError) as error:
            raise ModelError(
                f"{model} is damaged ({first_line(error)}). Copy or train the model again."
            ) from error
        network = network if training else network.merge_and_unload()
    return Network(network.eval(), manifest, tokenizer, adapted=trained is not None)


def _reshape(network: Any, manifest: Manifest) -> None:
    """Drops the layers that the model does not keep, and adds a token type for each segment and mark."""
    if (manifest.layers or manifest.condensed) and network.config.model_type != "bert":
        raise ModelError(
            f"--layers and --condensed need a BERT, and {manifest.base} is another kind of model."
        )
    bert = network.base_model
    if manifest.layers:
        bert.encoder.layer = bert.encoder.layer[: manifest.layers]
        network.config.num_hidden_layers = len(bert.encoder.layer)
    if manifest.condensed and manifest.task == "reranker":
        segments = bert.embeddings.token_type_embeddings.weight.data
        marks = torch.randn(MARKS, 1, segments.shape[1]) * segments.std() / 2
        types = (segments + marks - marks[0]).flatten(0, 1)
        bert.embeddings.token_type_embeddings = nn.Embedding(len(types), types.shape[1])
        bert.embeddings.token_type_embeddings.weight.data = types
        network.config.type_vocab_size = len(types)


def _check_head(model: str, report: dict[str, Any], *, headless: bool) -> None:
    """Weights that the file lacks start at random, so they must be among those that the adapter holds."""
    fresh = [*report["missing_keys"], *(k if isinstance(k, str) else k[0] for k in report["mismatched_keys"])]
    if fresh and not headless:
        raise ModelError(
            f"{model} is not a reranker with one output. Train it: claimrank train reranker --base {model}"
        )
