"""Runs a converted model."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import chain, repeat
from pathlib import Path

# onnxruntime reports its use to Microsoft unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from citeboard.search.checkpoints import GRAPH, TOKENIZER, WORD_VECTORS

Floats = NDArray[np.float32]

_MOST_TOKENS = 256
_MOST_THREADS = 8
_WORDS_IN_MEMORY = 1 << 16


@lru_cache(maxsize=4)
def _tokenizer(description: str) -> CompiledTokenizer:
    """Compiling takes longer than loading a model, and two of the models share their tokenizer."""
    return Tokenizer.from_str(description).compile()


class Network:
    """Each text runs alone: int8 scales are set per batch, so its companions would change its result."""

    def __init__(self, folder: Path) -> None:
        onnxruntime.disable_telemetry_events()  # in case the user's program had loaded it already
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it is written fused
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        self._tokenizer = _tokenizer((folder / TOKENIZER).read_text(encoding="utf-8"))
        self._folder = folder
        encode = partial(self._tokenizer.encode, add_special_tokens=False, padding=None, truncation=None)
        self._tokens_of = lru_cache(_WORDS_IN_MEMORY)(lambda word: encode(word).ids or [0])

    def outputs(self, inputs: Sequence[str | tuple[str, str]]) -> list[Floats]:
        """The model's output for each text or pair of texts."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
            return list(threads.map(self._output, inputs))

    def mean_states(self, texts: Sequence[str]) -> Floats:
        """A row of length 1 for each text."""
        rows: Floats = np.array([states.mean(axis=0) for states in self.outputs(texts)], np.float32, ndmin=2)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        return rows[: len(texts)]

    def best_spans(self, question: str, texts: Sequence[str], topics: Sequence[str]) -> list[float]:
        """For each text, the score of the words that most look like the answer, but for the topic that opens it."""
        encode = partial(self._tokenizer.encode, padding=None, truncation=None)
        asked, scores = min(len(encode(question)), _MOST_TOKENS // 2 + 1), []
        for bounds, topic in zip(
            self.outputs([(question, text) for text in texts]), chain(topics, repeat("")), strict=False
        ):
            skipped = asked + len(encode(topic, add_special_tokens=False))
            starts, ends = bounds[min(skipped, len(bounds) - 1) :].T
            scores.append(float((np.maximum.accumulate(starts) + ends).max()))
        return scores

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """For each word, the sum of its tokens' vectors. The model is not run, so this is quick."""
        table = np.load(self._folder / WORD_VECTORS, mmap_mode="r")
        tokens = list(map(self._tokens_of, words))
        vectors: Floats = table[[own[0] for own in tokens]].astype(np.float32)
        longer, place = list(range(len(tokens))), 1
        while longer := [row for row in longer if len(tokens[row]) > place]:
            vectors[longer] += table[[tokens[row][place] for row in longer]]
            place += 1
        return vectors

    def _output(self, text: str | tuple[str, str]) -> Floats:
        tokens = self._tokenizer.encode(text, padding=None, truncation=Truncation(_MOST_TOKENS))
        feed = {"ids": tokens.ids, "types": tokens.type_ids, "positions": range(len(tokens))}
        output: Floats = self._session.run(None, {name: np.array([row], np.int64) for name, row in feed.items()})[0][0]
        return output
