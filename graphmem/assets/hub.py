"""Models' files, from huggingface.co or from a folder."""

import os
from pathlib import Path

from graphmem.assets.folders import cache_folder
from graphmem.assets.notices import say

# The default embedder. The reader and the linker are stored as changes to its weights.
BASE_MODEL = "intfloat/e5-small-v2"
_BASE_REVISION = "ffb93f3bd4047442299a41ebb6fa998a38507c52"


def base_model_file(name: str) -> Path:
    """A file of the base model, downloaded unless the cache has it."""
    # The library reports usage to its makers unless this is set before it is imported.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    folder = cache_folder() / "models"
    if isinstance(found := try_to_load_from_cache(BASE_MODEL, name, folder, _BASE_REVISION), str):
        return Path(found)
    say(f"downloading {name} of {BASE_MODEL} into {folder}")
    return Path(hf_hub_download(BASE_MODEL, name, revision=_BASE_REVISION, cache_dir=folder))
