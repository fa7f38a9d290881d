"""From a model's name to a folder on this machine."""

import hashlib
import json
import logging
import math
import os
import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

from reelgraph.errors import ModelError
from reelgraph.settings import BUILTIN, NO_MODEL, Settings

log = logging.getLogger(__name__)

_WEIGHTS = Path(__file__).with_name("weights")
_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "*.safetensors"]
_OTHER_WEIGHTS = ["pytorch_model*.bin", "adapter_model.bin", "model.bin"]
"""torch's pickles, and a Whisper that is already converted for CTranslate2."""
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*"]


def resolve(role: str, settings: Settings) -> str:
    """The hub name or the folder of the model in a role."""
    name: str = getattr(settings, role)
    return str(_WEIGHTS / role) if name == BUILTIN else name


def identity(role: str, settings: Settings) -> str:
    """How the graph records a model. New built-in weights count as another model."""
    name: str = getattr(settings, role)
    return f"{BUILTIN}:{_digest(role)}" if name == BUILTIN else name


def local_roles(settings: Settings) -> list[str]:
    """The roles whose models are fetched, to run on this machine."""
    images = ["image_encoder"] if settings.image_encoder != NO_MODEL else []
    captions = (
        ["captioner"] if "captions" in settings.extract and not settings.captioner_url else []
    )
    objects = ["detector"] if "objects" in settings.extract else []
    speech = ["transcriber"] if "speech" in settings.extract else []
    answers = ["ranker"] if {"speech", "screen"} & {*settings.extract} else []
    texts = ["parser", "encoder", "search_encoder", "decoder", "narrator"]
    return [*texts, *images, *captions, *objects, *speech, *answers]


def adapter_base(folder: Path) -> str | None:
    """The model that a LoRA adapter was trained on, or None if the folder holds a whole model."""
    config = folder / "adapter_config.json"
    return json.loads(config.read_bytes())["base_model_name_or_path"] if config.exists() else None


def cached(name: str, settings: Settings) -> Path | None:
    """The model's folder, if all of it is here and none has changed since it was checked."""
    if os.path.isdir(folder := os.path.expanduser(name)):
        return Path(folder)
    receipt = _receipt(name, settings)
    if not os.path.exists(receipt):
        return None
    folder, *files = receipt.read_text(encoding="utf-8").split("\n")
    paths, checked = [Path(folder, file) for file in files], receipt.stat().st_mtime_ns
    whole = paths and all(path.exists() and path.stat().st_mtime_ns <= checked for path in paths)
    return Path(folder) if whole else None


def local_files(role: str, settings: Settings) -> str | None:
    """A `listing` of a model in a folder of the user's, which may change under its name."""
    folder = os.path.expanduser(getattr(settings, role))
    is_local = not settings.is_default(role) and os.path.isdir(folder)
    return listing(Path(folder), "**/*.*") if is_local else None


def listing(folder: Path, pattern: str) -> str:
    """Names, sizes and times, in whole seconds, which is all that an archive keeps of them."""
    files = [(file.name, file.stat()) for file in sorted(folder.glob(pattern))]
    return " ".join(f"{name} {about.st_size} {int(about.st_mtime)}" for name, about in files)


def cached_whole(role: str, settings: Settings) -> Path | None:
    """The folder of a role's model or, for an adapter, of its base. None if it is not here."""
    folder = cached(resolve(role, settings), settings)
    base = adapter_base(folder) if folder else None
    return cached(base, settings) if base else folder


def fetch(name: str, settings: Settings) -> Path:
    """The model's folder, downloaded if need be. A model that is here costs no request."""
    if folder := cached(name, settings):
        return folder
    folder = _download(name)
    if _removed_damaged(folder):
        log.warning("A file of the model %s is damaged, so it is fetched again.", name)
        if _removed_damaged(folder := _download(name)):
            raise ModelError(f"The model {name} arrives damaged. Check any proxy, and run again.")
    # The hub's cache cannot tell a whole download from one cut off between files.
    files = [str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()]
    if not any(map(_holds_weights, files)):
        raise ModelError(
            f"The model {name} has no weights here. Check the name and the connection."
        )
    if missing := _missing_shards(folder):
        raise ModelError(f"The model {name} lacks {missing[0]}. Run again with a connection.")
    receipt = _receipt(name, settings)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    (partial := receipt.with_suffix(f".{os.getpid()}")).write_text(
        "\n".join([str(folder), *files]), encoding="utf-8"
    )
    partial.replace(receipt)
    return folder


def fetch_with_base(name: str, settings: Settings) -> tuple[Path, Path | None]:
    """The folder of a whole model, and that of the adapter to merge into it if `name` is one."""
    folder = fetch(name, settings)
    base = adapter_base(folder)
    return (fetch(base, settings), folder) if base else (folder, None)


def _download(name: str) -> Path:
    """Each file is asked for by its branch, as transformers does.

    `snapshot_download` would ask by the commit in the model's summary, which a mirror may not hold.
    """
    from huggingface_hub import HfApi, RepoFile, is_offline_mode, snapshot_download

    from reelgraph.models.http import new_client
    from reelgraph.models.hub_errors import explanation

    if not is_offline_mode():
        new_client(timeout=1).close()  # the hub's own would not say which variable is wrong
    hub = HfApi()
    try:
        listed = () if is_offline_mode() else hub.list_repo_tree(name, recursive=True)
        sizes = {each.path: each.size for each in listed if isinstance(each, RepoFile)}
        if files := _needed([*sizes]):
            megabytes = math.ceil(sum(sizes[file] for file in files) / 1e6)
            log.info("Fetching the model %s, which is %s MB.", name, f"{megabytes:,}")
        for file in files:
            hub.hf_hub_download(name, file)
        folder = Path(
            snapshot_download(
                name, allow_patterns=_FILES, ignore_patterns=_OTHER_RUNTIMES, local_files_only=True
            )
        )
    except Exception as error:  # the hub passes on its HTTP client's errors, whose types vary
        raise ModelError(f"Cannot fetch the model {name}: {explanation(error)}") from error
    if not all((folder / file).exists() for file in files):
        raise ModelError(f"The model {name} changed while it was being fetched. Run again.")
    return folder


def _needed(files: list[str]) -> list[str]:
    """The weights come last, so that a download which is cut off shows it by lacking them."""
    from huggingface_hub.utils import filter_repo_objects  # type: ignore[attr-defined]

    safe = any(file.endswith(".safetensors") and "/" not in file for file in files)
    wanted = _FILES if safe else _FILES + _OTHER_WEIGHTS
    needed = filter_repo_objects(files, allow_patterns=wanted, ignore_patterns=_OTHER_RUNTIMES)
    return sorted(needed, key=_holds_weights)


def _holds_weights(file: str) -> bool:
    return file.endswith((".safetensors", ".bin"))


def _missing_shards(folder: Path) -> list[str]:
    """Weights in several files have an index that names them all."""
    for stem in ("model.safetensors", "pytorch_model.bin"):  # as transformers prefers them
        if (folder / stem).exists():
            break
        if (index := folder / f"{stem}.index.json").exists():
            shards = json.loads(index.read_bytes())["weight_map"].values()
            return sorted({shard for shard in shards if not (folder / shard).exists()})
    return []


def _removed_damaged(folder: Path) -> bool:
    """In the hub's cache, a large file is a link to a blob that is named by its SHA-256 sum."""
    found = False
    for link in [file for file in folder.rglob("*") if file.is_symlink() and file.exists()]:
        blob = link.parent / link.readlink()
        if re.fullmatch("[0-9a-f]{64}", blob.name):
            with blob.open("rb") as file:
                damaged = hashlib.file_digest(file, "sha256").hexdigest() != blob.name
            if damaged:
                blob.resolve().unlink()
                link.unlink()
                found = True
    return found


def _receipt(name: str, settings: Settings) -> Path:
    return settings.cache / "models" / f"{quote(name, safe='')}.txt"


@cache
def _digest(role: str) -> str:
    weights = _WEIGHTS / role / "adapter_model.safetensors"
    return hashlib.sha256(weights.read_bytes()).hexdigest()[:8]
