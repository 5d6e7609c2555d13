import os
import socket
import subprocess
import sys

import numpy as np
import pytest

import citeboard
from citeboard.records.runs import Task
from citeboard.search import Models, checkpoints
from tests.support.tiny_models import plain_embedding, write_models

TEXTS = ["rent is due monthly", "the tenant insures the roof", "rent"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints.platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def weights(tmp_path, cache):
    return write_models(tmp_path / "models")


@pytest.fixture
def models(tmp_path, weights):
    return Models(tmp_path / "models", pytest.fail)


def test_the_converted_graph_computes_what_the_checkpoint_does(models, weights):
    plain = np.array([plain_embedding(weights, text) for text in TEXTS])
    assert np.abs(models.embed(TEXTS) - plain).max() < 0.02
    assert np.abs(plain[0] - plain[1]).max() > 0.1


def test_a_result_does_not_depend_on_its_companions(models):
    assert (models.embed(TEXTS)[1] == models.embed(TEXTS[1:2])[0]).all()
    assert models.relevance("rent", TEXTS)[1:] == models.relevance("rent", TEXTS[1:])
    assert models.answerability("rent", TEXTS)[1:] == models.answerability("rent", TEXTS[1:])


def test_empty_and_endless_texts_are_taken(models):
    assert len(models.embed([])) == 0
    assert np.isfinite(models.embed(["", "rent " * 5000])).all()
    assert np.isfinite(models.answerability("rent " * 5000, ["", "roof " * 5000])).all()


def test_a_search_is_the_same_whether_or_not_its_vectors_were_kept(tmp_path, weights, room, monkeypatch):
    monkeypatch.setenv("CITEBOARD_EMBEDDINGS", str(tmp_path / "models"))
    (room / "lease.txt").write_text(
        "\n\n".join(f"{text.capitalize()} in year {n}." for n in range(9) for text in TEXTS)
    )
    with citeboard.open(tmp_path / "board") as board:
        board.add([room])
        first = board.search("When is the rent due?")
        embedded = []
        embed = Models.embed
        monkeypatch.setattr(Models, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts))
        assert first.hits
        assert board.search("When is the rent due?") == first
        assert set(embedded) == {"When is the rent due?", "rent", "due"}


@pytest.mark.parametrize("spoil", [lambda path: path.unlink(), lambda path: path.write_bytes(b"not weights")])
def test_a_folder_without_whole_models_means_keywords_and_one_notice(tmp_path, weights, spoil):
    spoil(tmp_path / "models" / checkpoints.RERANKER.name / "model.safetensors")
    notices = []
    models = Models(tmp_path / "models", notices.append)
    assert (models.available, models.name, models.available) == (False, "keywords", False)
    assert len(notices) == 1
    assert checkpoints.RERANKER.name in notices[0]


def test_a_damaged_cache_says_which_folder_to_delete(models, cache):
    assert models.available
    graph = next(cache.glob(f"models/{checkpoints.EMBEDDER.name}*/model.onnx"))
    graph.write_bytes(b"cut short")
    with pytest.raises(citeboard.Error, match="Delete that folder") as raised:
        models.embed(TEXTS)
    assert str(graph.parent) in str(raised.value)


def run_python(code, **environment):
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.splitlines()


def test_without_a_network_there_is_one_notice(tmp_path):
    with socket.socket() as deaf:  # bound but not listening, so it refuses
        deaf.bind(("127.0.0.1", 0))
        lines = run_python(
            "import pathlib, platformdirs; platformdirs.user_cache_path = pathlib.Path\n"
            "from citeboard.search import Models\n"
            "models = Models(None, print); print(models.available, models.name)",
            HF_ENDPOINT=f"http://127.0.0.1:{deaf.getsockname()[1]}",
            HF_HUB_CACHE=str(tmp_path),
            NO_PROXY="127.0.0.1",
        )
    assert len(lines) == 2
    assert lines[0].startswith("Searching by keywords only")
    assert lines[1] == "False keywords"


def test_importing_search_loads_nothing_heavy():
    heavy = "{'numpy', 'onnxruntime', 'huggingface_hub'}"
    assert run_python(f"import sys, citeboard.search; print({heavy} & set(sys.modules))") == ["set()"]


def test_a_run_admitted_to_search_by_keywords_does_so_where_there_are_models(board, room, weights, monkeypatch):
    (room / "lease.txt").write_text("The rent is due monthly.")
    board.add(room)
    run = board._wiring.admit(Task("ask", "When is the rent due?"), board._wiring.terms())
    monkeypatch.setenv("CITEBOARD_EMBEDDINGS", str(room.parent / "models"))
    with citeboard.open(board._store.location) as elsewhere:
        assert elsewhere.resume(run.name).coverage.retrieval == "keywords"
        assert elsewhere.ask("Is the rent due?").coverage.retrieval != "keywords"
