"""Nothing that a user sees depends on the database."""

import gzip
import json
import random
import struct
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

import citeboard
from citeboard.outputs.marked import TOPIC
from citeboard.records.observer import Observer
from citeboard.store import documents, entry_index, full_text, index, schema
from citeboard.store.corpus import StoredCorpus
from citeboard.store.database import Store
from citeboard.store.location import place_of
from citeboard.store.transfer import transfer
from tests.store.boards.make import live_a_week, what_it_says
from tests.support import postgres
from tests.support.rooms import LEASE, RENT, run_json, write
from tests.support.stored import connected

pytestmark = pytest.mark.cluster
WORDS = [f"w{number}" for number in range(60)] + ["ωμέγα", "契約", "4p2"]


@pytest.fixture
def stores(board_location, tmp_path):
    with closing(Store(tmp_path / "embedded")) as embedded, closing(Store(place_of(board_location))) as served:
        yield embedded, served


def phrase(chance, most):
    return chance.choices(WORDS, [1 / rank for rank in range(1, len(WORDS) + 1)], k=chance.randint(1, most))


def on_both(stores, work):
    found = []
    for store in stores:
        with store.write_cache() as db:
            found.append(work(db))
    assert found[0] == found[1]
    return found[0]


def test_passages_get_the_same_scores_and_order(stores):
    chance = random.Random(1)
    texts = {version: [" ".join(phrase(chance, 12)) for _ in range(30)] for version in range(1, 30)}
    texts[30] = ["w1 " * 5000 + "w59", "", *texts[1]]

    def fill(db):
        for version, units in texts.items():
            index.add(db, version, units)
        index.drop(db, 7)

    on_both(stores, fill)
    hits = 0
    for _ in range(60):
        terms, limit = [*phrase(chance, 5), "absent"], chance.choice([1, 7, 50, 2000])
        versions = chance.choice([None, [], chance.sample(sorted(texts), 3), chance.sample(sorted(texts), 20)])
        hits += len(on_both(stores, lambda db: index.matching(db, terms, versions, limit)))  # noqa: B023
    assert hits > 1000
    on_both(stores, lambda db: (index.term_counts(db, [*WORDS, "absent"]), index.holders(db, [*WORDS, "absent"])))
    scores = []
    for store in stores:
        with store.read() as db:
            scores.append([one[0] for one in full_text.of(db).best_units(db, WORDS[::7], None, 50, of_each=False)])
    assert sorted(scores[1]) == pytest.approx(sorted(scores[0]), rel=1e-12)


def test_the_same_entries_are_nearest(stores):
    chance = random.Random(2)
    posted = [(serial << 24, chance.choice(["aaaaaaaa", "bbbbbbbb"]), phrase(chance, 9)) for serial in range(1, 900)]
    on_both(stores, lambda db: entry_index.add(db, [*posted, (1 << 40, "aaaaaaaa", [])]))
    on_both(stores, lambda db: entry_index.erase(db, [serial for serial, _, _ in posted[::9]]))
    assert on_both(stores, entry_index.last) == 1 << 40
    for terms in (phrase(chance, 9) for _ in range(20)):
        assert on_both(stores, lambda db: list(entry_index.Finder(db, "aaaaaaaa").nearest(terms).items()))  # noqa: B023


def test_any_text_comes_back_and_sorts_by_code_point(stores):
    labels = ["a", "B", "a\0", "a\0b", "a\x01", "a\x01\x01", "a\x02", "a b", "ab", "é", "\uffff", "😀", "%s", "\\u0000"]
    row = {"since": 1 << 40, "id": "", "inquiry": "", "kind": "", "author": ""}
    rows = [
        row | {"serial": serial, "text": label, "detail": json.dumps({"topic": label}, ensure_ascii=False).encode()}
        for serial, label in enumerate(labels)
    ]
    on_both(stores, lambda db: db.execute(schema.entries.insert(), rows) and None)
    text = schema.entries.c.text
    assert on_both(stores, lambda db: db.scalars(select(text).order_by(text)).all()) == sorted(labels)
    with stores[1].read() as db:
        assert db.scalars(select(TOPIC).order_by(schema.entries.c.serial)).all() == labels


def test_no_column_is_narrow_or_sorted_for_people(board, board_location):
    odd = """SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = current_schema()
        AND table_name = ANY(%s) AND (data_type = 'integer' OR data_type = 'text' AND collation_name IS NULL)"""
    with connected(board_location) as db:
        assert db.execute(odd, [list(map(str, schema.metadata.tables))]).fetchall() == []


def test_vectors_are_pgvectors_and_come_back_bit_for_bit(board, board_location, room):
    board.add([write(room, "lease.txt", LEASE)])
    with board._store.read() as db:
        (lease,) = documents.filed(db)
    finite = [bits for bits in range(1 << 16) if bits & 0x7C00 != 0x7C00]
    vectors = {str(start): struct.pack("<3968H", *finite[start::16]) for start in range(16)}
    corpus = StoredCorpus(board._store, [lease], lambda content: [])
    corpus.keep_vectors({lease.id: vectors})
    assert corpus.vectors([lease.id], vectors) == vectors
    with connected(board_location) as db:
        assert db.execute("SELECT DISTINCT public.vector_dims(vector) FROM vectors").fetchall() == [(3968,)]


def test_a_week_of_work_says_the_same(board, room, tmp_path):
    def said(one):
        one._store.clock = lambda: 1.8e9
        live_a_week(one, room)
        result = what_it_says(one)
        for call in result["sent"]["calls"]:
            call["receipt"] = bool(call["receipt"])  # each board salts its own
        for file in room.iterdir():
            file.unlink()
        return result

    with citeboard.open(tmp_path / "embedded") as embedded:
        assert said(board) == said(embedded)


def test_a_name_too_long_for_a_b_tree_is_kept(board, room):
    chance = random.Random(3)
    name = "/".join(chance.randbytes(50).hex() for _ in range(60)) + ".txt"
    with zipfile.ZipFile(room / "deep.zip", "w") as archive:
        archive.writestr(name, LEASE)
    assert board.ask(RENT, [room]).citations[0].document == f"deep.zip/{name}"


def test_a_board_goes_to_postgres_and_back_whole(board_location, tmp_path):
    boards = Path(__file__).parents[1] / "store" / "boards"
    (first := tmp_path / "first").mkdir()
    (first / "board.db").write_bytes(gzip.decompress((boards / "format-1.db.gz").read_bytes()))
    there = run_json("copy", board_location, "--board", first)
    assert there["ok"] and there["rows"] > 300 and there["target"] == str(place_of(board_location))
    with citeboard.open(first) as original, citeboard.open(board_location) as served:
        assert served.copy(tmp_path / "back").ok
        with citeboard.open(tmp_path / "back") as back:
            told = [(what_it_says(one), one.search("monthly rent")) for one in (original, served, back)]
        for said, _ in told:
            del said["status"]["position"], said["history"]["until"]  # each has noted where it was copied
            del said["status"]["recent"], said["history"]["activity"]
        assert told[0][0] == told[1][0] == told[2][0]
        assert told[0][1].hits and told[0][1] == told[1][1] == told[2][1]
        assert f"The board {there['target']}" in original.remove("lease.txt", purge=True).out_of_reach
        for taken, cause in [(first, "already"), (board_location, "itself")]:
            with pytest.raises(citeboard.Error, match=cause):
                served.copy(taken)


def test_a_copy_that_arrives_changed_is_not_kept(board, room):
    board.add([write(room, "lease.txt", LEASE)])
    with closing(Store(place_of(url := postgres.fresh_board()))) as target, connected(url) as db:
        db.execute("ALTER TABLE versions ALTER title TYPE char(200)")  # which pads it
        with pytest.raises(citeboard.Error, match="versions did not arrive"):
            transfer(board._store, target, Observer())
        assert db.execute("SELECT count(*) FROM journal").fetchone() == (0,)
