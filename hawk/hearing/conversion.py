"""OpenAI's published Whisper weights as a CTranslate2 model.

The stock converter does the same, but needs torch and transformers: 1.3 GB for one use.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray

# Without its own tokenizer, faster-whisper would fetch one at every start.
COPIED_FILES = ("tokenizer.json", "preprocessor_config.json")
SOURCE_FILES = ("config.json", "generation_config.json", *COPIED_FILES, "model.safetensors")
TIMESTAMP_STEP_S = 0.02


def convert(source: Path, target: Path) -> None:
    """Read SOURCE_FILES from one folder, and write the model into another."""
    config, generation, tokenizer = (
        json.loads((source / name).read_bytes())
        for name in ("config.json", "generation_config.json", "tokenizer.json")
    )
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    weights = _Weights(source / "model.safetensors")
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)
    spec.register_vocabulary(_vocabulary(tokenizer, config["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="float16")
    spec.save(str(target))
    for name in COPIED_FILES:
        shutil.copyfile(source / name, target / name)


class _Weights:
    """A safetensors file: the length of a JSON index, the index, then the arrays."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._arrays_offset = file.tell()

    def array(self, name: str) -> NDArray[np.float32]:
        entry = self._index[f"model.{name}"]
        flat = np.fromfile(
            self._path,
            {"F32": "<f4", "F16": "<f2"}[entry["dtype"]],
            count=int(np.prod(entry["shape"])),
            offset=self._arrays_offset + entry["data_offsets"][0],
        )
        return flat.reshape(entry["shape"]).astype(np.float32)

    def fill_norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.array(f"{name}.weight"), self.array(f"{name}.bias")

    def fill_linear(self, spec: Any, *names: str) -> None:
        """Several layers are fused into one. Whisper's key projections have no bias."""
        matrices = [self.array(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(matrix), np.float32)
            if name.endswith("k_proj")
            else self.array(f"{name}.bias")
            for name, matrix in zip(names, matrices, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(matrices), np.concatenate(biases)

    def fill_attention(self, spec: Any, name: str, *fused: tuple[str, ...]) -> None:
        for linear, parts in zip(spec.linear, (*fused, ("out",)), strict=True):
            self.fill_linear(linear, *(f"{name}.{part}_proj" for part in parts))
        self.fill_norm(spec.layer_norm, f"{name}_layer_norm")


def _fill_encoder(spec: Any, weights: _Weights) -> None:
    _fill_stack(spec, weights, "encoder")
    weights.fill_linear(spec.conv1, "encoder.conv1")
    weights.fill_linear(spec.conv2, "encoder.conv2")


def _fill_decoder(spec: Any, weights: _Weights) -> None:
    _fill_stack(spec, weights, "decoder")
    spec.embeddings.weight = spec.projection.weight = weights.array("decoder.embed_tokens.weight")
    for number, layer in enumerate(spec.layer):
        name = f"decoder.layers.{number}.encoder_attn"
        weights.fill_attention(layer.attention, name, ("q",), ("k", "v"))


def _fill_stack(spec: Any, weights: _Weights, side: str) -> None:
    spec.position_encodings.encodings = weights.array(f"{side}.embed_positions.weight")
    weights.fill_norm(spec.layer_norm, f"{side}.layer_norm")
    for number, layer in enumerate(spec.layer):
        name = f"{side}.layers.{number}"
        weights.fill_attention(layer.self_attention, f"{name}.self_attn", ("q", "k", "v"))
        weights.fill_linear(layer.ffn.linear_0, f"{name}.fc1")
        weights.fill_linear(layer.ffn.linear_1, f"{name}.fc2")
        weights.fill_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    ids = tokenizer["model"]["vocab"] | {
        token["content"]: token["id"] for token in tokenizer["added_tokens"]
    }
    tokens: list[str] = sorted(ids, key=ids.get)
    # Some tokenizers leave out the timestamp tokens that end the model's vocabulary.
    return tokens + [f"<|{step * TIMESTAMP_STEP_S:.2f}|>" for step in range(size - len(tokens))]
