"""Models' files, from huggingface.co or from a folder."""

from pathlib import Path

from graphmem.assets.folders import cache_folder
from graphmem.assets.notices import say
from graphmem.assets.telemetry import turn_off_telemetry

# The default embedder. The reader and the linker are stored as changes to its weights.
BASE_MODEL = "intfloat/e5-small-v2"
BASE_REVISION = "ffb93f3bd4047442299a41ebb6fa998a38507c52"


def base_model_file(name: str) -> Path:
    """A file of the base model, downloaded unless the cache has it."""
    return model_file(BASE_MODEL, name, BASE_REVISION)


def model_file(model: str, name: str, revision: str | None = None) -> Path:
    """A file of a model's folder, or of the hub's model by that name. FileNotFoundError if it has none.

    The cache remembers both answers, so that a model that has been used once needs no network.
    """
    if Path(model).is_dir():
        return Path(model, name).resolve(strict=True)
    turn_off_telemetry()
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    folder = cache_folder() / "models"
    known = try_to_load_from_cache(model, name, folder, revision)
    if isinstance(known, str):
        return Path(known)
    if known is None:
        say(f"downloading {name} of {model} into {folder}")
        try:
            return Path(hf_hub_download(model, name, revision=revision, cache_dir=folder))
        except errors.LocalEntryNotFoundError as error:
            raise ConnectionError(f"Could not download {name} of {model} from huggingface.co.") from error
        except errors.EntryNotFoundError:
            pass
    raise FileNotFoundError(f"{model} has no {name}")
