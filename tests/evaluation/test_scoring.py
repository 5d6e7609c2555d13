"""`citeboard score`. The verdicts are scripted, so these say nothing of a judge's accuracy."""

import json

import pytest

import citeboard
from tests.support.lab import CRITERIA, SECRET, answered, make_task, printed, work_as_agent
from tests.support.model_server import MODEL
from tests.support.office import TRACKED, docx, paragraph, run
from tests.support.rooms import LEASE, write

SLIP = "Notice is due within thirty (45) days."
RUBRIC = [
    *CRITERIA,
    {"id": "C-3", "title": "Notice", "match_criteria": "PASS if it reports that notice is thirty days or 45 days."},
]


@pytest.fixture
def out(tmp_path):
    task = make_task(tmp_path, text=f"{LEASE}\n6. Notice. {SLIP}\n", criteria=RUBRIC, work_type="review")
    printed("run", task, "--output-dir", tmp_path / "results")
    return tmp_path / "results"


def passing(*titles):
    def reply(prompt):
        return {
            "reasoning": "So it says.",
            "verdict": "PASS" if any(f"Criterion: {t}" in prompt for t in titles) else "fail",
        }

    return reply


def judged_by_agent(
    out,
    reply,
):
    command = "score", out, "--model", "agent"
    waiting = answered(*command)
    assert (waiting["outcome"], waiting["tasks"]) == ("waiting", [])
    prompts = work_as_agent(waiting["next_steps"][0], reply)
    return answered(*command), prompts


def test_each_criterion_is_a_job_and_each_miss_is_sought_on_the_board(out):
    scores, prompts = judged_by_agent(out, passing("Rent"))
    (score,) = scores["tasks"]
    assert json.loads((out / "leases/rent/scores.json").read_text()) == score
    assert [score[key] for key in ("score", "max_score", "all_pass", "n_criteria", "n_passed")] == [0, 1, False, 3, 1]
    found = [(one["verdict"], one["on_board"]) for one in score["criteria_results"]]
    assert found == [("pass", None), ("fail", "no"), ("fail", "yes")]
    with citeboard.open(out / "leases/rent/board") as board:
        assert "thirty (45)" in board.trace(score["criteria_results"][2]["entries"][0]["id"]).entry.text
    assert (scores["by_type"]["review"]["near_pass"], len(prompts)) == (1, 3)
    assert len({prompt.partition("=== End of the work")[0] for prompt in prompts}) == 1
    assert not any(SECRET.encode() in file.read_bytes() for file in (out / "leases/rent/board").iterdir())
    assert "1 on the board; 1 not on the board" in printed("score", out, "--model", "agent")


@pytest.mark.slow
def test_the_judge_sees_a_criterion_s_own_files_with_changes_accepted(tmp_path, out):
    rubric = [RUBRIC[0] | {"deliverables": ["markup"]}, RUBRIC[1] | {"deliverables": ["lost.xlsx"]}]
    make_task(tmp_path, criteria=rubric, deliverables={"markup": "markup.docx"})
    body = paragraph(
        f"<w:del {TRACKED}><w:r><w:delText>struck</w:delText></w:r></w:del><w:ins {TRACKED}>{run('inserted')}</w:ins>",
        '<w:r><w:footnoteReference w:id="1"/><w:commentReference w:id="2"/></w:r>',
    )
    notes = {
        f"{kind}s": f'<w:{kind} w:id="{id}">{paragraph(f"A {kind}.")}</w:{kind}>'
        for id, kind in enumerate(("footnote", "comment"), 1)
    }
    (out / "leases/rent/output/markup.docx").write_bytes(docx(body, **notes))
    scores, (prompt,) = judged_by_agent(out, passing("Rent"))
    assert [words in prompt for words in ("inserted", "A footnote.", "A comment.", "struck", "memo.md")] == [
        1,
        1,
        1,
        0,
        0,
    ]
    assert scores["tasks"][0]["criteria_results"][1]["reasoning"] == "There is no readable lost.xlsx."


@pytest.mark.slow
def test_an_unreadable_verdict_is_ungraded(out, server):
    good = passing("Rent", "Notice")
    server.script(lambda prompt: {"verdict": "maybe"} if "flood" in prompt else good(prompt))
    scores = answered("score", out, "--model", MODEL, status=1)
    (score,) = scores["tasks"]
    assert (score["n_passed"], score["n_grading_errors"], score["all_pass"]) == (2, 1, False)
    assert score["criteria_results"][1]["verdict"] == "ungraded"


@pytest.mark.slow
def test_two_hosted_judges_are_averaged_within_one_budget_and_paid_once(out, server):
    write(out, "leases/rent/metrics.json", '{"cost_usd": 0.25}')
    lenient, strict = passing("Rent", "Notice", SECRET), passing("Rent")
    server.script(lambda prompt: (lenient if server.bodies[-1]["model"] == "gpt-4o-mini" else strict)(prompt))
    command = "score", out, "--model", MODEL, "--judge", "openai-chat:gpt-4o"
    assert (answered(*command, "--estimate")["calls"], server.prompts) == (6, [])
    short = answered(*command, "--budget", 0.01, status=1)
    assert (short["total"]["ungraded"], short["judging_cost_usd"] <= 0.01) == (1.5, True)
    for _ in range(2):
        scores = answered(*command, "--budget", 1)
    assert (len(server.prompts), scores["tasks"][0]["score"], scores["tasks"][0]["n_passed"]) == (6, 0.5, 1)
    assert [scores["total"][key] for key in ("passed", "cost_per_task_usd", "all_pass_per_dollar")] == [2, 0.25, 2]


@pytest.mark.slow
def test_what_cannot_judge_is_refused(out, tmp_path):
    for words, cause in [
        ([out], "Code cannot judge"),
        ([out, "--model", "agent", "--board", out / "leases/rent/board"], "no rubric may be"),
        ([tmp_path / "tasks", "--model", "agent"], "no results"),
        ([out, "--bench-root", tmp_path], "checkout of LAB"),
    ]:
        with pytest.raises(citeboard.Error, match=cause):
            printed("score", *words)


STAND_IN = """
import json, pathlib, sys
_, _, run_id, _, task = sys.argv
folder = pathlib.Path("results", run_id)
names = [file.name for file in (folder / "output").iterdir()]
results = [{"id": "C-1", "title": task, "verdict": "pass", "reasoning": names[0]}]
(folder / "scores.json").write_text(json.dumps({"judge_model": "theirs", "criteria_results": results}))
"""


@pytest.mark.slow
def test_lab_s_own_scorer_finds_the_results_where_it_looks(out, tmp_path):
    scorer = write(tmp_path, "lab/lab_core/evaluation/run_eval.py", STAND_IN)
    (score,) = answered("score", out, "--bench-root", tmp_path / "lab")["tasks"]
    result = score["criteria_results"][0]
    assert (score["judge_model"], score["all_pass"], result["title"], result["reasoning"]) == (
        "theirs",
        True,
        "leases/rent",
        "memo.md",
    )
    assert json.loads((out / "leases/rent/scores.json").read_text())["judge_model"] == "theirs"
    scorer.write_text("raise SystemExit('No key.')")
    assert "No key." in answered("score", out, "--bench-root", tmp_path / "lab", status=1)["problems"][0]
