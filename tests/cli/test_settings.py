import re
from pathlib import Path

import pytest

import citeboard
from citeboard import settings
from tests.support.model_server import MODEL, claiming
from tests.support.rooms import LEASE, RENT, write


def configure(text, encoding="utf-8"):
    Path("citeboard.toml").write_bytes(text.encode(encoding))


def test_an_option_beats_the_environment_which_beats_the_file(monkeypatch):
    assert settings.load().concurrency == 8
    configure("concurrency = 2")
    assert settings.load().concurrency == 2
    monkeypatch.setenv("CITEBOARD_CONCURRENCY", "3")
    assert (settings.load().concurrency, settings.load(concurrency=4).concurrency) == (3, 4)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_as_people_save_it(monkeypatch, encoding):
    monkeypatch.delenv("CITEBOARD_USER")
    configure('budget = 2\r\nuser = "Renée Müller"\r\n', encoding)
    assert (settings.load().budget, settings.load().user) == (2, "Renée Müller")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('modle = "local"', "Did you mean “model”"),
        ('budget = "two"', "“budget” in .* cannot be 'two'"),
        ("budget = -1", "from 0 up"),
        ("concurrency = 0", "from 1 to"),
        ("model = local", "line 1"),
        ('board = "a\\u0000b"', "No board can be kept"),
    ],
)
def test_a_mistake_names_its_place(text, message):
    configure(text)
    with pytest.raises(citeboard.Error, match=message):
        settings.load()


def test_a_file_that_names_a_model_is_trusted_once_by_the_user(board, room, server):
    server.script(claiming("Rent is $4,000.", "monthly rent"))
    configure(f'writer = "{MODEL}"\nreader = "{MODEL}"')
    board.add([write(room, "lease.txt", LEASE)])
    with pytest.raises(citeboard.Error, match="citeboard trust"):
        board.ask(RENT)
    assert (board.ask(RENT, model="local").model, server.prompts) == ("local", [])
    settings.trust()
    assert board.ask(RENT).model == MODEL
    configure('model = "openai-chat:another"')
    with pytest.raises(citeboard.Error, match="citeboard trust"):
        board.ask(RENT)


def test_a_file_cannot_put_the_board_elsewhere_unasked(tmp_path):
    configure(f"board = '{tmp_path / 'public'}'")
    with pytest.raises(citeboard.Error, match="citeboard trust"):
        citeboard.open()


def test_init_writes_every_setting_and_overwrites_nothing():
    file = settings.write_template(None)
    assert settings.load() == settings.Settings(embeddings="off", user="Ada")
    with pytest.raises(citeboard.Error, match="exists"):
        settings.write_template(None)
    configure("\n".join(re.findall(r"^# (\S+ = .*|\[prices\])$", file.read_text(), re.MULTILINE)))
    assert set(settings.trust()) == {"reader", "writer", "reviewer"}
    assert set(settings._read(file)) == set(settings.Settings.__struct_fields__)
