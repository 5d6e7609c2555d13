"""A board stored by a release opens, whole, in every later one. The files in boards/ are never made again."""

import gzip
import json
from pathlib import Path

import pytest

import citeboard
from citeboard.store.schema import FORMAT
from tests.store.boards.make import what_it_says

BOARDS = Path(__file__).with_name("boards")
PROSE = {"answer", "next_steps", "what", "locator"}  # a later release may word these better


def assert_still_says(now, then, where=""):
    """Fields may have been added since."""
    if isinstance(then, dict):
        for key in then.keys() - PROSE:
            assert_still_says(now[key], then[key], f"{where}/{key}")
    elif isinstance(then, list):
        for index, (one, other) in enumerate(zip(now, then, strict=True)):
            assert_still_says(one, other, f"{where}/{index}")
    else:
        assert now == then, where


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_a_released_board_opens_whole(tmp_path, format):
    (tmp_path / "board.db").write_bytes(gzip.decompress((BOARDS / f"format-{format}.db.gz").read_bytes()))
    then = json.loads(gzip.decompress((BOARDS / f"format-{format}.json.gz").read_bytes()))
    with citeboard.open(tmp_path) as board:
        assert board.verify().problems == []
        assert_still_says(what_it_says(board), then)
        assert "$4,500" in board.search("monthly rent", documents=["lease.txt"]).hits[0].quote
        assert board.refresh().runs and board.verify().ok
