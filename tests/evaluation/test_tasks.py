"""Reading tasks and manifests."""

import json

import pytest

import citeboard
from citeboard.evaluation.naming import deliverables_in
from citeboard.evaluation.tasks import list_tasks, load_task
from tests.support.lab import make_manifest, make_task
from tests.support.rooms import write


def loaded(folder):
    (listed,) = list_tasks(folder)
    return load_task(listed)


@pytest.mark.parametrize(
    ("instructions", "names"),
    [
        ("Review lease.txt and write memo.docx. Also prepare `party table.xlsx`.", ["memo.docx", "party table.xlsx"]),
        (
            "Mark up the lease.\n### Output:\n- `a-redline.docx` — from lease.txt\n- b.pptx",
            ["a-redline.docx", "b.pptx"],
        ),
        ("Using notes.docx, do it. ### Output: **Memo v1.2.docx**", ["Memo v1.2.docx"]),
        ("Compare it against the attached old.docx; put the result in report.txt.", ["report.txt"]),
        ("What do Side Letter.docx and LEASE.TXT say? See www.example.org/a.html or a@b.md", ["response.md"]),
        ("Correct the figures and save it as lease.txt.", ["lease.txt"]),
        ("Write /workspace/output/memo.docx, ../../up.md and MEMO.docx.", ["memo.docx", "up.md"]),
        ("Write a note called Cover Note.docx. Then Write Memo.md.", ["Cover Note.docx", "Memo.md"]),
        ("Output:\n- Issues List.xlsx\n- Side Letter.docx\n- Memo.md", ["Issues List.xlsx", "Memo.md"]),
        ("The client's view goes in 'brief.pdf' (see the firm's rules).", ["brief.pdf"]),
    ],
)
def test_deliverables_are_worked_out_from_the_instructions(instructions, names):
    assert deliverables_in(instructions, {"lease.txt", "side letter.docx"}) == names


def test_given_names_stay_in_the_output_folder(tmp_path):
    given = {"a": "../../a.docx", "b": "C:\\x\\b.xlsx", "c.txt": None, "d": "..", "e": "notes\x00"}
    assert loaded(make_task(tmp_path, deliverables=given)).deliverables == ("a.docx", "b.xlsx", "c.txt", "notes_.md")


@pytest.mark.parametrize(
    ("within", "fields"), [("source_documents", {}), ("../../../dms", {"docs_dir": "../../../dms"})]
)
def test_documents_may_lie_elsewhere(tmp_path, within, fields):
    task = loaded(make_task(tmp_path, within=within, **fields))
    assert (task.id, task.sources.paths) == ("leases/rent", ((task.folder / within).resolve(),))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_are_read_as_people_save_them(tmp_path, encoding):
    folder = make_task(tmp_path)
    (folder / "task.json").write_text(json.dumps({"title": "Café"}, ensure_ascii=False) + "\r\n", encoding=encoding)
    (folder / "instruction.md").write_text("Write café.docx.\r\n", encoding=encoding)
    assert (loaded(folder).title, loaded(folder / "task.json").deliverables) == ("Café", ("café.docx",))


def test_a_folder_of_tasks_is_all_of_them(tmp_path):
    for id in ("a/one", "a/two/easy", "b/three"):
        make_task(tmp_path, id)
    assert [listed.id for listed in list_tasks(tmp_path / "tasks/a")] == ["a/one", "a/two/easy"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"instructions": ""}, "no instructions"),
        ({"instructions": 4}, "must be text"),
        ({"deliverables": [4]}, "file names"),
        ({"docs_dir": "gone"}, "no folder"),
        ({"within": None}, "no documents"),
    ],
)
def test_a_bad_task_says_what_is_wrong(tmp_path, fields, cause):
    with pytest.raises(citeboard.Error, match=cause):
        loaded(make_task(tmp_path, **fields))


def test_a_bad_manifest_says_what_is_wrong(tmp_path):
    for file, cause in [(write(tmp_path, "cut.json", '{"tasks": ['), "not valid JSON"), (tmp_path / "no", "no task")]:
        with pytest.raises(citeboard.Error, match=cause):
            list_tasks(file)
    for id in ("../up", "/top", "", 7):
        with pytest.raises(citeboard.Error, match="task_id"):
            list_tasks(make_manifest(tmp_path, id))
