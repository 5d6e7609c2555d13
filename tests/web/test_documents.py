import io

import pytest
from PIL import Image

from citeboard.outputs import source
from tests.support.pdfs import Pdf
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, write
from tests.support.stored import stored_bytes
from tests.support.workspace import accepted, until


def test_uploads_are_named_as_added_files_are_and_keep_their_versions(api, board):
    folder = {"deal/lease.txt": LEASE, "deal/annexes/supply.txt": SUPPLY, "deal/.DS_Store": "x", "deal/~$a.docx": "x"}
    assert api.upload(folder) == {"lease.txt": "added", "annexes/supply.txt": "added"}
    assert api.upload({"other/lease.txt": "Another lease."}, local_only=True) == {"other/lease.txt": "added"}
    assert api.upload({"lease.txt": LEASE.replace("$4,000", "$4,500")}) == {"lease.txt": "changed"}
    assert api.upload({"broken.pdf": "%PDF-1.7 and no more"}) == {"broken.pdf": "failed"}

    listed = {one["name"]: one for one in api.read("documents")["documents"]}
    assert [one["version"] for one in listed["lease.txt"]["versions"]] == [1, 2]
    assert listed["other/lease.txt"]["local_only"] and not listed["lease.txt"]["local_only"]
    assert listed["broken.pdf"]["reason"] and listed["broken.pdf"]["version"] is None
    old = api.read("source", document="lease.txt", version=1)
    assert old["current"] == 2 and any("$4,000" in block["text"] for block in old["blocks"])
    assert "$4,500" in board.ask(RENT).answer  # which syncs, and must not take uploads for deleted files
    assert board.verify().ok


@pytest.mark.embedded
def test_a_purged_upload_leaves_no_word_and_may_be_uploaded_again(api, board_location):
    files = {"quokka.txt": "The quokkaberry fee is $7.", "lease.txt": LEASE}
    api.upload(files)
    assert api.read("source", document="quokka.txt")["blocks"]
    assert (
        accepted(api.delete("/api/documents", params={"document": "quokka.txt", "purge": True}))["out_of_reach"] == []
    )
    assert b"quokka" not in stored_bytes(board_location)
    assert api.get("/api/source", params={"document": "quokka.txt"}).status_code == 404
    assert api.upload(files) == {"quokka.txt": "added", "lease.txt": "unchanged"}


def test_an_edit_on_disk_reaches_the_events_and_marks_the_answer(api, board, room):
    lease = write(room, "lease.txt", LEASE)
    board.add(room)
    answer = api.perform("ask", question=RENT)
    with api.stream("GET", "/api/events") as stream:
        events = (line for line in stream.iter_lines() if line.startswith("data:"))
        first = next(events)
        edit(lease, "$4,000", "$4,500")
        assert next(events) != first
    stale = until(lambda: (shown := api.read(f"runs/{answer['run']}"))["stale"] and shown)
    claim = stale["claims"][0]
    assert stale["marks"][claim["id"]] == ["Stale"] and "$4,500" in claim["changes"][0]["new"]

    fresh = api.finished(api.do(f"runs/{answer['run']}/refresh"))
    assert "$4,500" in fresh["answer"] and not fresh["stale"]
    assert [run["superseded_by"] for run in api.read("runs")["runs"]] == [fresh["run"], None]


def test_a_ruling_is_recorded_listed_and_taken_back(api, board):
    api.upload({"lease.txt": LEASE, "supply.txt": SUPPLY})
    ruling = {"document": "supply.txt", "verb": "amends", "other": "lease.txt"}
    assert api.read("rulings") == {"rulings": []}
    assert api.do("rulings", **ruling) == api.read("rulings") == {"rulings": [ruling]}
    assert [one.model_dump() for one in board.status().rulings] == [ruling]
    refused = api.post("/api/rulings", json=ruling | {"other": "supply.txt"})
    assert refused.status_code == 400 and "Name two documents" in refused.json()["error"]
    assert api.do("rulings", **ruling | {"verb": "unrelated"}) == api.read("rulings") == {"rulings": []}


def test_a_long_text_comes_in_parts_that_hold_all_of_it(api, monkeypatch):
    monkeypatch.setattr(source, "_PART_CHARACTERS", 300)
    text = "\n\n".join(f"Clause {number} says 😀 something of its own." for number in range(40))
    api.upload({"long.txt": text})
    at, parts = 0, []
    while at < len(text):
        parts.append(api.read("source", document="long.txt", at=at))
        assert parts[-1]["start"] == at
        at = parts[-1]["end"]
    blocks = [block for part in parts for block in part["blocks"]]
    assert len(parts) > 3 and "\n\n".join(block["text"] for block in blocks) == text
    assert all(text.startswith(block["text"], block["start"]) for block in blocks)
    assert api.read("source", document="long.txt", at=parts[2]["start"] - 1) == parts[1]


def test_a_passage_in_a_pdf_has_its_boxes_on_the_ink_of_the_page(api):
    pdf = Pdf().text(72, 100, "This lease is for one year.").turn().text(200, 400, "The monthly rent is $4,000.").save()
    api.upload({"lease.pdf": pdf, "supply.txt": SUPPLY})
    shown = api.read("source", document="lease.pdf")
    assert shown["pages"] == 2
    end = shown["characters"]
    start = end - len("The monthly rent is $4,000.")
    (boxed,) = api.read("source/boxes", document="lease.pdf", start=start, end=end)["pages"]
    image = Image.open(io.BytesIO(api.get("/api/source/page?document=lease.pdf&page=2").content))
    ink = image.convert("L").point(lambda grey: 255 * (grey < 128)).getbbox()
    (rectangle,) = boxed["rectangles"]
    assert boxed["page"] == 2
    assert all(abs(edge * boxed["width"] / image.width - box) < 5 for edge, box in zip(ink, rectangle, strict=True))
    assert "It has 2" in api.get("/api/source/page?document=lease.pdf&page=3").json()["error"]
    assert "no page images" in api.get("/api/source/page?document=supply.txt&page=1").json()["error"]
