"""What a model's files say about running it, if it is a BERT that needs no torch."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from graphmem.assets.hub import BASE_MODEL, BASE_REVISION, base_model_file, model_file

_BERT = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
_POOLINGS = {"mean": "mean", "mean_tokens": "mean", "cls": "cls", "cls_token": "cls"}
# Settings of sentence-transformers that change the vectors in ways that the ONNX graph does not follow.
_UNFOLLOWED = (
    "default_prompt_name",
    "truncate_dim",
    "do_lower_case",
    "processing_kwargs",
    "query_length",
    "document_length",
)


class NeedsTorchError(Exception):
    """The message says why ONNX Runtime cannot run the model."""


@dataclass(frozen=True)
class BertModel:
    """`key` names its graph in the cache, and `file` gives its files, which only building the graph reads."""

    key: str
    file: Callable[[str], Path]
    pooling: str = "mean"
    max_tokens: int = 512
    prompts: Mapping[str, str] = field(default_factory=dict)


def describe(model: str) -> BertModel:
    """Reads a hub name or a folder as sentence-transformers does."""
    if model == BASE_MODEL:
        return BertModel(f"{model.rpartition('/')[2]}-{BASE_REVISION[:8]}", base_model_file)
    if "/" not in model and not Path(model).is_dir():
        model = f"sentence-transformers/{model}"
    file = partial(model_file, model)
    config = json.loads(file("config.json").read_bytes())
    for name, usual in _BERT.items():
        if config.get(name, usual) != usual:
            raise NeedsTorchError(f"its {name} is {config[name]}")
    pooling = _pooling(file)
    settings = _json(file, "sentence_bert_config.json") | _json(file, "config_sentence_transformers.json")
    if unfollowed := [name for name in _UNFOLLOWED if settings.get(name)]:
        raise NeedsTorchError(f"it sets {unfollowed[0]}")
    positions = config["max_position_embeddings"]
    length = settings.get("max_seq_length") or _json(file, "tokenizer_config.json").get("model_max_length")
    return BertModel(
        _key(file, pooling), file, pooling, min(length or positions, positions), settings.get("prompts") or {}
    )


def _pooling(file: Callable[[str], Path]) -> str:
    modules = _json(file, "modules.json")
    if not modules:
        return "mean"
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    if [kind for kind in kinds if kind != "Normalize"] != ["Transformer", "Pooling"] or modules[0]["path"]:
        raise NeedsTorchError(f"its modules are {', '.join(kinds)}")
    config = _json(file, f"{modules[1]['path']}/config.json")
    # Older releases save a flag for each way to pool.
    flags = [name for name, on in config.items() if name.startswith("pooling_mode_") and on]
    mode = str(config.get("pooling_mode") or " and ".join(flags)).replace("pooling_mode_", "")
    if mode not in _POOLINGS:
        raise NeedsTorchError(f"it pools by {mode}")
    if not config.get("include_prompt", True):
        raise NeedsTorchError("it leaves its prompt out of the pooling")
    return _POOLINGS[mode]


def _key(file: Callable[[str], Path], pooling: str) -> str:
    """Changes with the files, since a folder's model may be trained further in place."""
    try:
        paths = [file(name) for name in ("config.json", "tokenizer.json", "model.safetensors")]
    except FileNotFoundError as error:
        raise NeedsTorchError("it lacks tokenizer.json or model.safetensors") from error
    state = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return f"bert-{pooling}-{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}"


def _json(file: Callable[[str], Path], name: str) -> Any:
    try:
        return json.loads(file(name).read_bytes())
    except FileNotFoundError:
        return {}
