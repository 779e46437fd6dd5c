"""The torch networks: a pretrained BERT-type base, with a LoRA adapter on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save
from torch import Tensor, nn

from reranker.errors import DeviceError, ModelError
from reranker.models.manifest import ADAPTER, Manifest, Task, fetch_base, read_manifest, sha256
from reranker.runtime.windows import Row, Windows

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

    def windows(self, folder: Path) -> Windows:
        """Writes the tokenizer into the folder, in the form that the runtime reads."""
        self.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
        return Windows(folder / "tokenizer.json", self.window)

    def inputs(self, rows: Sequence[Row]) -> dict[str, Tensor]:
        # Few distinct lengths, because oneDNN compiles a kernel for each shape.
        length = min(self.window, -(-max(len(row.ids) for row in rows) // 16) * 16)
        pad = self.tokenizer.pad_token_id
        positions = torch.arange(length)
        mask = positions < torch.tensor([[len(row.ids)] for row in rows])
        inputs = {
            "input_ids": torch.tensor([row.ids + [pad] * (length - len(row.ids)) for row in rows]),
            "attention_mask": mask.long(),
        }
        if getattr(self.model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = (
                (positions >= torch.tensor([[row.second] for row in rows])) & mask
            ).long()
        return {name: tensor.to(self.model.device) for name, tensor in inputs.items()}

    def outputs(self, rows: Sequence[Row]) -> Tensor:
        """A reranker's logit for each row; for the other tasks, the row's mean token vector of length 1."""
        device = self.model.device.type
        # On long rows, padding costs a CPU more than batching saves.
        size = 64 if device != "cpu" else 1 if self.manifest.task == "reranker" else 4
        results = []
        # The cache of cast weights is shared between threads, which would make rounding depend on timing.
        with torch.autocast(device, torch.bfloat16, self.model.dtype == torch.bfloat16, cache_enabled=False):
            for start in range(0, len(rows), size):
                inputs = self.inputs(rows[start : start + size])
                output = self.model(**inputs)[0].float()
                if self.manifest.task == "reranker":
                    results.append(output[:, 0])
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
            config = LoraConfig(r=RANK, lora_alpha=RANK, target_modules="all-linear", task_type=task)
            self.model = get_peft_model(self.model, config)
        if torch.cuda.is_bf16_supported() if cuda else torch.cpu._is_avx512_bf16_supported():
            for parameter in self.model.parameters():
                if not parameter.requires_grad:
                    parameter.data = parameter.data.bfloat16()
        # eval(): dropout would cost a CPU more time than it earns in so short a run.
        self.model.to("cuda" if cuda else "cpu").eval()

    def save_adapter(self, folder: Path) -> None:
        config = self.model.peft_config["default"]
        config.base_model_name_or_path = self.manifest.base
        config.save_pretrained(folder)
        weights = get_peft_model_state_dict(self.model, save_embedding_layers=False)
        # save_file would leave it unreadable to a server that runs as another user.
        (folder / ADAPTER).write_bytes(save({name: tensor.cpu().half() for name, tensor in weights.items()}))


def load_network(model: str, task: Task, *, training: bool = False) -> Network:
    """A trained folder or a pretrained base. Unless it is for training, its adapter is merged in."""
    transformers.logging.set_verbosity_error()
    trained = read_manifest(model, task)
    base = trained.base if trained else str(Path(model).resolve()) if Path(model).is_dir() else model
    folder = fetch_base(base)
    manifest = trained or Manifest(task, base, sha256(folder / "model.safetensors"))
    if trained and sha256(folder / "model.safetensors") != trained.base_sha256:
        raise ModelError(f"The weights of {base} are not those that {model} was trained on.")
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
        raise ModelError(f"{base} is not a BERT-type model: {str(error).splitlines()[0]}") from error
    if trained:
        network = PeftModel.from_pretrained(network, model, is_trainable=training, torch_device="cpu")
        network = network if training else network.merge_and_unload()
    return Network(network.eval(), manifest, tokenizer, adapted=trained is not None)


def _check_head(model: str, report: dict[str, Any], *, headless: bool) -> None:
    """Weights that the file lacks start at random, so they must be among those that the adapter holds."""
    fresh = [*report["missing_keys"], *(k if isinstance(k, str) else k[0] for k in report["mismatched_keys"])]
    if fresh and not headless:
        raise ModelError(
            f"{model} is not a reranker with one output. Train it: claimrank train reranker --base {model}"
        )


class FirstToken(nn.Module):
    """A last layer that computes only the first token, which is all that the head reads."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        # The same names as in the layer, so that an adapter fits both.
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
        return (output,) if transformers.__version__.startswith("4.") else output


def shorten_last_layer(model: Any) -> bool:
    """Saves most of one layer's work on the architectures whose layers are BERT's."""
    if model.config.model_type not in {"bert", "roberta", "xlm-roberta", "electra"}:
        return False
    layers = next(module for name, module in model.named_modules() if name.endswith("encoder.layer"))
    layers[-1] = FirstToken(layers[-1])
    return True
