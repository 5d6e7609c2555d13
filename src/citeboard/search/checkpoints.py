"""Finds the published models, and keeps them converted in the user's cache folder."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import platformdirs

GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"
WORD_VECTORS = "words.npy"

_FILES = ("config.json", TOKENIZER, "model.safetensors")
_FORMAT = 4  # raised whenever `conversion` writes another graph


class Unavailable(Exception):
    """A model cannot be had. The message names the cause and the remedy."""


class Checkpoint(NamedTuple):
    """A model on the Hugging Face hub, pinned so that every machine ranks alike."""

    repository: str
    revision: str

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]


EMBEDDER = Checkpoint("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
RERANKER = Checkpoint("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
READER = Checkpoint("distilbert/distilbert-base-cased-distilled-squad", "564e9b582944a57a3e586bbb98fd6f0a4118db7f")


def prepared(checkpoint: Checkpoint, folder: Path | None, announce: Callable[[], None]) -> Path:
    """The folder that holds the converted model. Its name tells this model from any other.

    The model comes from `folder` if there is one. `announce` is called before a download starts.
    """
    try:
        version = checkpoint.revision if folder is None else _fingerprint(folder, checkpoint)
        target = platformdirs.user_cache_path("citeboard") / "models" / f"{checkpoint.name}-{version[:8]}-{_FORMAT}"
        if not (target / GRAPH).exists():
            _install(_downloaded(checkpoint, announce) if folder is None else folder / checkpoint.name, target)
    except OSError as error:
        raise Unavailable(f"{error.filename} cannot be used ({error.strerror}). Check its permissions.") from error
    return target


def _fingerprint(folder: Path, checkpoint: Checkpoint) -> str:
    """Of the weights' size and last megabyte, which is quick and does not change when they are copied."""
    for name in _FILES:
        if not (path := folder / checkpoint.name / name).is_file():
            raise Unavailable(f"{path} is missing. Copy it from huggingface.co/{checkpoint.repository}.")
    size = path.stat().st_size
    with path.open("rb") as weights:
        weights.seek(max(0, size - (1 << 20)))
        return hashlib.sha256(b"%d" % size + weights.read()).hexdigest()


def _downloaded(checkpoint: Checkpoint, announce: Callable[[], None]) -> Path:
    import huggingface_hub as hub

    repository, revision = checkpoint
    paths = [hub.try_to_load_from_cache(repository, name, revision=revision) for name in _FILES]
    if not all(isinstance(path, str) for path in paths):
        try:
            # A download retries for half a minute; this one request fails at once when there is no network.
            hub.get_hf_file_metadata(hub.hf_hub_url(repository, _FILES[0], revision=revision))
            announce()
            paths = [hub.hf_hub_download(repository, name, revision=revision) for name in _FILES]
        except Exception as error:  # the hub's client passes on the errors of whichever transport it uses
            raise Unavailable(
                f"{repository} could not be downloaded ({type(error).__name__}). "
                "Connect to the internet once, or name a folder that holds the models."
            ) from error
    return Path(str(paths[0])).parent


def _install(source: Path, target: Path) -> None:
    """Convert beside the target and rename, so that no process ever sees half a model."""
    from safetensors import SafetensorError

    from citeboard.search.conversion import convert

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        draft.mkdir()
        try:
            convert(source / "config.json", source / "model.safetensors", draft / GRAPH, draft / WORD_VECTORS)
            # Lengths are set for each call; without them, models that share a vocabulary share this file's text.
            tokenizer = json.loads((source / TOKENIZER).read_bytes()) | {"padding": None, "truncation": None}
            (draft / TOKENIZER).write_text(json.dumps(tokenizer, sort_keys=True), encoding="utf-8")
        except (SafetensorError, KeyError, ValueError) as error:
            raise Unavailable(f"{source} does not hold a whole BERT model ({error}). Fetch it again.") from error
        try:
            draft.rename(target)
        except OSError:
            if not (target / GRAPH).exists():  # else another process was quicker
                raise
