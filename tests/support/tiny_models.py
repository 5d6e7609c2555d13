"""Checkpoints of the real models' shapes, with random weights and a few words, and the same sums done plainly."""

import json
import math

import numpy as np
from safetensors.numpy import save_file

from citeboard.search.checkpoints import EMBEDDER, READER, RERANKER

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "rent", "is", "due", "monthly", "tenant", "insures", "the", "roof"]
WIDTH, HEADS, LAYERS = 32, 2, 2
_LAYER = {  # each part's name in BERT, its name in DistilBERT and its shape
    "attention.self.query": ("attention.q_lin", (WIDTH, WIDTH)),
    "attention.self.key": ("attention.k_lin", (WIDTH, WIDTH)),
    "attention.self.value": ("attention.v_lin", (WIDTH, WIDTH)),
    "attention.output.dense": ("attention.out_lin", (WIDTH, WIDTH)),
    "attention.output.LayerNorm": ("sa_layer_norm", (WIDTH,)),
    "intermediate.dense": ("ffn.lin1", (2 * WIDTH, WIDTH)),
    "output.dense": ("ffn.lin2", (WIDTH, 2 * WIDTH)),
    "output.LayerNorm": ("output_layer_norm", (WIDTH,)),
}


def write_models(folder):
    """Write all three, and return the embedding model's weights."""
    bert = {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "layer_norm_eps": 1e-12}
    layers = {f"encoder.layer.{n}.{name}": shape for n in range(LAYERS) for name, (_, shape) in _LAYER.items()}
    distilled = {f"transformer.layer.{n}.{name}": shape for n in range(LAYERS) for name, shape in _LAYER.values()}
    _write(folder / RERANKER.name, bert, layers | {"pooler.dense": (WIDTH, WIDTH), "classifier": (1, WIDTH)})
    _write(folder / READER.name, {"n_layers": LAYERS, "n_heads": HEADS}, distilled | {"qa_outputs": (2, WIDTH)})
    return _write(folder / EMBEDDER.name, bert, layers)


def plain_embedding(weights, text):
    def dense(name, states):
        return states @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalised(name, states):
        states = (states - states.mean(axis=1, keepdims=True)) / states.std(axis=1, keepdims=True)
        return states * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    ids = [WORDS.index(word) for word in ["[CLS]", *text.split(), "[SEP]"]]
    tables = [weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")]
    states = normalised("embeddings.LayerNorm", tables[0][ids] + tables[1][: len(ids)] + tables[2][0])
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        queries, keys, values = (
            dense(f"{layer}.attention.self.{part}", states).reshape(len(ids), HEADS, -1).transpose(1, 0, 2)
            for part in ("query", "key", "value")
        )
        attention = np.exp(queries @ keys.transpose(0, 2, 1) / math.sqrt(WIDTH / HEADS))
        attended = (attention / attention.sum(axis=2, keepdims=True) @ values).transpose(1, 0, 2).reshape(len(ids), -1)
        states += dense(f"{layer}.attention.output.dense", attended)
        states = normalised(f"{layer}.attention.output.LayerNorm", states)
        wide = dense(f"{layer}.intermediate.dense", states)
        wide *= (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
        states = normalised(f"{layer}.output.LayerNorm", states + dense(f"{layer}.output.dense", wide))
    mean = states.mean(axis=0)
    return mean / np.linalg.norm(mean)


def _write(folder, config, shapes):
    random = np.random.default_rng(0)
    rows = {"word": len(WORDS), "position": 512} | ({} if "n_layers" in config else {"token_type": 2})
    weights = {f"embeddings.{name}_embeddings.weight": random.normal(size=(rows[name], WIDTH)) for name in rows}
    for name, shape in (shapes | {"embeddings.LayerNorm": (WIDTH,)}).items():
        weights[f"{name}.weight"] = random.normal(1 if len(shape) == 1 else 0, 0.2, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.1, shape[0])
    folder.mkdir(parents=True)
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(_tokenizer()))
    return weights


def _tokenizer():
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    return {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece",
            "vocab": vocabulary,
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
