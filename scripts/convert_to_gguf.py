"""Convert a SmolLM2 model to the GGUF file that llama.cpp serves, without torch.

python scripts/convert_to_gguf.py HuggingFaceTB/SmolLM2-1.7B-Instruct [--quantisation Q4_0]

The model is a name on huggingface.co, or a folder. It prints the file's path, which is in graphmem's cache.
"""

import argparse
import json
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (It teaches numpy the bfloat16 that the weights are saved in.)
import numpy as np
from safetensors import safe_open

from graphmem import digest
from graphmem.assets.cache import cached
from graphmem.assets.hub import model_file

QUANTISATIONS = ("Q8_0", "Q4_0")


def converted(model: str, quantisation: str = "Q8_0") -> Path:
    """The model's GGUF file, made unless the cache has it."""
    name = f"gguf-{Path(model).name}-{quantisation}-{digest(model)[:8]}"
    return cached(name, lambda folder: convert(model, quantisation, folder / "model.gguf")) / "model.gguf"


def convert(model: str, quantisation: str, target: Path) -> None:
    config, tokenizer, chat = (
        json.loads(model_file(model, f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    splitters = [each["type"] for each in (tokenizer["pre_tokenizer"] or {}).get("pretokenizers", ())]
    if config["model_type"] != "llama" or splitters != ["Digits", "ByteLevel"] or "chat_template" not in chat:
        raise SystemExit(f"{model} is not built like SmolLM2-Instruct. Use llama.cpp's own converter for it.")
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_name(Path(model).name)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantisation}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    add_shape(writer, config)
    add_tokenizer(writer, tokenizer, config)
    writer.add_chat_template(chat["chat_template"])
    add_weights(writer, model_file(model, "model.safetensors"), config, quantisation)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict, config: dict) -> None:
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {each["content"] for each in tokenizer["added_tokens"] if each["special"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens]
    )
    writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def add_weights(writer: gguf.GGUFWriter, file: Path, config: dict, quantisation: str) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(file, "numpy") as weights:
        for saved in weights.keys():  # noqa: SIM118  (It is not iterable.)
            name, tensor = names.get_name(saved, [".weight"]), weights.get_tensor(saved).astype(np.float32)
            if heads := rotated.get(saved.split(".")[-2]):
                tensor = interleaved(tensor, heads)
            if tensor.ndim == 1:
                writer.add_tensor(name, tensor)
                continue
            # The embeddings also score the next token, where four bits cost the most.
            kind = gguf.GGMLQuantizationType["Q8_0" if name == "token_embd.weight" else quantisation]
            writer.add_tensor(name, gguf.quantize(tensor, kind), raw_dtype=kind)


def interleaved(tensor: np.ndarray, heads: int) -> np.ndarray:
    """The saved weights rotate row i of a head with row i + half. llama.cpp rotates neighbours."""
    rows = np.arange(len(tensor)).reshape(heads, 2, -1)
    return tensor[rows.transpose(0, 2, 1).ravel()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model")
    parser.add_argument("--quantisation", choices=QUANTISATIONS, default=QUANTISATIONS[0])
    arguments = parser.parse_args()
    print(converted(arguments.model, arguments.quantisation))
