"""Embeddings of pieces, made on demand and kept on the board."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from citeboard.search.corpus import Corpus
from citeboard.search.models import Models
from citeboard.search.pool import Scores

_KEPT_AS = "<f2"


def embedded(texts: Sequence[str], documents: Sequence[int], corpus: Corpus, models: Models) -> Scores:
    """A row for each text. New rows are rounded as kept ones were, so it makes no difference which were there."""
    name = models.name
    keys = [blake2b(f"{name} {text}".encode(errors="replace"), digest_size=12).hexdigest() for text in texts]
    known = dict(corpus.vectors(set(documents), set(keys)))
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    rows = models.embed(list(missing.values())).astype(_KEPT_AS)
    known |= {key: row.tobytes() for key, row in zip(missing, rows, strict=True)}
    new: defaultdict[int, dict[str, bytes]] = defaultdict(dict)
    for document, key in zip(documents, keys, strict=True):
        if key in missing:
            new[document][key] = known[key]
    if new:
        corpus.keep_vectors(new)
    return np.array([np.frombuffer(known[key], _KEPT_AS) for key in keys], np.float32)
