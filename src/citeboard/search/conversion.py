"""Turns a published BERT or DistilBERT checkpoint into a small int8 graph for onnxruntime, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_FUSED = "com.microsoft"
# Seven bits, because processors without VNNI saturate when they multiply full eight-bit weights.
_WEIGHT_RANGE = 63
_DISTILBERT_NAMES = {
    "n_heads": "num_attention_heads",
    "n_layers": "num_hidden_layers",
    "transformer": "encoder",
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "lin1": "intermediate.dense",
    "lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}


def convert(config: Path, weights: Path, target: Path, word_vectors: Path) -> None:
    """Write a graph whose `output` is what the model's head gives, or each token's state if it has no head."""
    settings = json.loads(config.read_text(encoding="utf-8"))
    settings = {"layer_norm_eps": 1e-12} | {_as_in_bert(name): value for name, value in settings.items()}
    graph = _Graph({_as_in_bert(name): array for name, array in load_file(weights).items()}, settings)
    states = graph.embeddings()
    for layer in range(int(settings["num_hidden_layers"])):
        states = graph.layer(f"encoder.layer.{layer}", states)
    if "classifier.weight" in graph.weights:
        graph.save(graph.classifier(states), target)
    elif "qa_outputs.weight" in graph.weights:
        graph.save(graph.answer_bounds(states), target)
    else:
        graph.save(states, target)
        np.save(word_vectors, graph.weights["embeddings.word_embeddings.weight"].astype(np.float16))


def _as_in_bert(name: str) -> str:
    parts = name.removeprefix("distilbert.").removeprefix("bert.").replace("ffn.", "").split(".")
    return ".".join(_DISTILBERT_NAMES.get(part, part) for part in parts)


class _Graph:
    """Each method adds nodes and returns the name of their result. One text at a time, so there is no mask."""

    def __init__(self, weights: dict[str, NDArray[Any]], settings: dict[str, Any]) -> None:
        self.weights = weights
        self._heads = settings["num_attention_heads"]
        self._epsilon = settings["layer_norm_eps"]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self) -> str:
        words = self._looked_up("word", "ids")
        rest = self._looked_up("position", "positions")
        if "embeddings.token_type_embeddings.weight" in self.weights:
            rest = self._node("Add", rest, self._looked_up("token_type", "types"))
        return self._normalised("embeddings.LayerNorm", words, rest)

    def layer(self, name: str, states: str) -> str:
        projections = [self._dense(f"{name}.attention.self.{part}", states) for part in ("query", "key", "value")]
        attended = self._node("MultiHeadAttention", *projections, domain=_FUSED, num_heads=self._heads)
        attended = self._dense(f"{name}.attention.output.dense", attended)
        states = self._normalised(f"{name}.attention.output.LayerNorm", attended, states)
        widened = self._node("Gelu", self._dense(f"{name}.intermediate.dense", states), domain=_FUSED)
        return self._normalised(f"{name}.output.LayerNorm", self._dense(f"{name}.output.dense", widened), states)

    def classifier(self, states: str) -> str:
        first = self._node("Gather", states, self._constant(np.array(0, np.int64)), axis=1)
        pooled = self._node("Tanh", self._node("Gemm", first, *self._parameters("pooler.dense"), transB=1))
        return self._node("Gemm", pooled, *self._parameters("classifier"), transB=1)

    def answer_bounds(self, states: str) -> str:
        matrix, bias = (self.weights[f"qa_outputs.{part}"].astype(np.float32) for part in ("weight", "bias"))
        return self._node("Add", self._node("MatMul", states, self._constant(matrix.T)), self._constant(bias))

    def save(self, result: str, target: Path) -> None:
        self._nodes.append(helper.make_node("Identity", [result], ["output"]))
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("ids", "types", "positions")
        ]
        output = helper.make_tensor_value_info("output", TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "bert", inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        # Weights in a file of their own are mapped into memory instead of parsed.
        onnx.save(model, target, save_as_external_data=True, location=f"{target.name}.weights")

    def _looked_up(self, table: str, indices: str) -> str:
        rows = self._constant(self.weights[f"embeddings.{table}_embeddings.weight"].astype(np.float16))
        return self._node("Cast", self._node("Gather", rows, indices), to=TensorProto.FLOAT)

    def _dense(self, name: str, states: str) -> str:
        matrix = self.weights[f"{name}.weight"].astype(np.float32).T
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / _WEIGHT_RANGE
        rounded = self._constant(np.round(matrix / scales).astype(np.int8))
        bias = self._constant(self.weights[f"{name}.bias"].astype(np.float32))
        return self._node("DynamicQuantizeMatMul", states, rounded, self._constant(scales), "", bias, domain=_FUSED)

    def _normalised(self, name: str, states: str, skip: str) -> str:
        """The fused SkipLayerNormalization is many times slower than its two parts."""
        summed = self._node("Add", states, skip)
        return self._node("LayerNormalization", summed, *self._parameters(name), epsilon=float(self._epsilon))

    def _parameters(self, name: str) -> list[str]:
        return [self._constant(self.weights[f"{name}.{part}"].astype(np.float32)) for part in ("weight", "bias")]

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"result{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name
