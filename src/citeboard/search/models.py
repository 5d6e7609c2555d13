"""The three small models that search uses, loaded when first needed."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from citeboard.records.errors import Error
from citeboard.search.checkpoints import EMBEDDER, READER, RERANKER, Checkpoint, Unavailable, prepared

if TYPE_CHECKING:
    from citeboard.search.network import Floats, Network


class Models:
    """An embedding model, a reranker and a reader, from the Hugging Face hub or `folder`. All are used, or none."""

    def __init__(self, folder: Path | None, notify: Callable[[str], None], enabled: bool = True) -> None:
        self._folder = folder
        self._notify = notify
        self._enabled = enabled
        self._networks: dict[Checkpoint, Network] = {}
        self._loading = {checkpoint: threading.Lock() for checkpoint in (EMBEDDER, RERANKER, READER)}

    @property
    def available(self) -> bool:
        """Whether the models can be used. The first call on a machine downloads them."""
        return bool(self._prepared)

    @property
    def name(self) -> str:
        """What is in use."""
        return "+".join(folder.name for folder in self._prepared.values()) or "keywords"

    def warm_up(self, *, reader: bool) -> None:
        """Start loading on another core, while the caller gets the texts ready."""
        wanted = [one for one in self._prepared if one not in self._networks and (reader or one is not READER)]
        if wanted:
            threading.Thread(target=self._load_quietly, args=(wanted,)).start()

    def embed(self, texts: Sequence[str]) -> "Floats":
        """A vector of length 1 for each text."""
        return self._network(EMBEDDER).mean_states(texts)

    def word_vectors(self, words: Sequence[str]) -> "Floats":
        """A rough vector for each word, whatever its context: a thousand times quicker than `embed`."""
        return self._network(EMBEDDER).word_vectors(words)

    def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the query, from about -11 (unrelated) to 11."""
        return [float(output[0]) for output in self._network(RERANKER).outputs([(query, text) for text in texts])]

    def answerability(self, question: str, texts: Sequence[str], topics: Sequence[str] = ()) -> list[float]:
        """How sure the reader is that some words of each text are the answer, from about -10 to 25."""
        return self._network(READER).best_spans(question, texts, topics)

    @cached_property
    def _prepared(self) -> dict[Checkpoint, Path]:
        if not self._enabled:
            return {}
        announce = cache(lambda: self._notify("Downloading the search models (440 MB). This happens once."))
        try:
            return {
                checkpoint: prepared(checkpoint, self._folder, announce) for checkpoint in (EMBEDDER, RERANKER, READER)
            }
        except Unavailable as reason:
            self._notify(f"Searching by keywords only: {reason}")
            return {}

    def _network(self, checkpoint: Checkpoint) -> "Network":
        with self._loading[checkpoint]:
            if checkpoint not in self._networks:
                self._networks[checkpoint] = _loaded(self._prepared[checkpoint])
            return self._networks[checkpoint]

    def _load_quietly(self, checkpoints: Sequence[Checkpoint]) -> None:
        with suppress(Error):  # whoever needs the model is told
            for checkpoint in checkpoints:
                self._network(checkpoint)


def _loaded(folder: Path) -> "Network":
    from citeboard.search.network import Network

    try:
        return Network(folder)
    except Exception as error:  # onnxruntime's errors share no narrower class
        raise Error(
            f"The search model in {folder} is damaged. Delete that folder and it will be made again."
        ) from error
