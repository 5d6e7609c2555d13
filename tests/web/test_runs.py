import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from citeboard.board.workspace.memo import Memo
from tests.support.deliverables import paragraphs
from tests.support.drafts import DRAFT, TERM_SHEET
from tests.support.model_server import MODEL, Status
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, write
from tests.support.scripted_swarm import ScriptedSwarm
from tests.support.workspace import Held, until

MEMO = {"question": "Write a memo on every amount payable.", "model": MODEL, "effort": "standard"}


def test_a_result_is_the_commands_own_with_its_marks_and_can_be_found_and_traced(api, board):
    api.upload({"terms.md": TERM_SHEET, "draft.txt": DRAFT})
    run = api.perform("compare", documents=["terms.md", "draft.txt"])
    fee = next(finding["id"] for finding in run["findings"] if finding["topic"] == "Handling fee")
    api.do(f"entries/{fee}/decide", verdict="correct", value="Überhöht by a quarter point.")

    shown = api.read(f"runs/{run['run']}")
    assert shown.items() >= board.show(run["run"]).model_dump(mode="json").items()
    assert shown["marks"][fee][0].startswith("Corrected by Ada")
    for query in ("überhöht QUARTER", "handling fee"):
        found = api.read("entries", query=query)
        assert [entry["id"] for entry in found["entries"]] == [fee] and found["topics"] == {fee: "Handling fee"}
    assert api.read("entries", query="_")["total"] == api.read("entries", status="stale")["total"] == 0
    assert any(
        "Stock Value" in one["quote"]
        for one in api.read(f"entries/{fee}")["leans_on"] + shown["findings"][0]["citations"]
    )
    party = api.read("parties")["parties"][0]
    assert party["documents"] == 2 and api.read(f"parties/{party['name']}")["roles"]
    assert fee in {node["id"] for node in api.read("graph")["nodes"]}
    assert api.read("search", query="exit charge")["hits"][0]["document"] == "draft.txt"
    for missing in ("runs/r9", "runs/r9/work", "entries/abcdef", "parties/Nobody Whatever"):
        assert api.get(f"/api/{missing}").status_code == 404


def test_a_table_is_sorted_by_meaning_filtered_and_paged(api, board):
    rents = {"lease 9": "$1.2 million", "lease 10": "$950", "lease 11": "$12,000"}
    leases = {f"{name}.txt": LEASE.replace("$4,000", rent) for name, rent in rents.items()}
    api.upload({**leases, "memo.txt": "Nothing to see."})
    run = api.perform("table", columns=[RENT])["run"]

    def names(**parameters):
        return [row["document"][:-4] for row in api.read(f"runs/{run}", **parameters)["rows"]]

    assert names(sort=1) == ["lease 10", "lease 11", "lease 9", "memo"]
    assert names(sort=1, descending=True) == ["lease 9", "lease 11", "lease 10", "memo"]
    assert names(sort=0, offset=1, limit=2) == ["lease 10", "lease 11"]
    assert names(find="MILLION") == ["lease 9"]
    dear = api.read(f"runs/{run}", where="1 > $5,000", limit=1)
    assert (dear["total"], len(dear["rows"]), dear["filter"]["unjudged"]) == (2, 1, ["memo.txt"])
    api.do(f"entries/{dear['rows'][0]['cells'][0]['id']}/decide", verdict="confirm")
    assert api.read(f"runs/{run}").items() >= board.show(run).model_dump(mode="json").items()
    assert "Write it like" in api.get(f"/api/runs/{run}", params={"where": "1 > dear"}).json()["error"]


def test_a_live_run_is_watched_steered_paused_and_resumed(server, api):
    examining = Held(ScriptedSwarm.examine)
    server.script(ScriptedSwarm(examine=examining))
    api.upload({"lease.txt": LEASE, "supply.txt": SUPPLY})
    assert api.do("estimates", command="ask", **MEMO)["cost_usd"] > 0 and not server.prompts
    run = api.do("runs", command="ask", budget=5, **MEMO)
    path = f"runs/{run['run']}"
    assert examining.asked.wait(120)

    work = api.read(f"{path}/work")
    assert [signal["text"] for signal in work["signals"]] == ["What amounts are payable?"]
    assert work["rounds"][-1]["answered"] < work["rounds"][-1]["jobs"] and work["entries"]
    assert api.get(f"/api/{path}/file?format=docx").status_code == 400
    api.do(f"{path}/steer", text="Mind the deposit.")
    assert api.do(f"{path}/pause")["outcome"] == "paused"
    examining.release()
    until(lambda: all(call["state"] == "answered" for call in api.read(f"{path}/sent")["calls"]))
    assert api.read(path)["outcome"] == "paused"

    result = api.finished(api.do(f"{path}/resume"))
    assert result["outcome"] == "completed" and result["budget_usd"] == 5 and "$4,000" in result["answer"]
    assert any("Mind the deposit." in prompt for prompt in server.prompts)
    assert len(set(server.prompts)) == len(server.prompts) == len(api.read(f"{path}/sent")["calls"])
    assert "Paused: You paused it." in [record["what"] for record in api.read(f"{path}/work")["log"]]


def test_a_run_that_stops_short_says_why_and_can_go_on(server, api):
    api.upload({"lease.txt": LEASE})
    server.script(ScriptedSwarm())
    capped = api.perform("ask", question=RENT, model=MODEL, budget=0)
    assert (capped["outcome"], capped["reason"], server.prompts) == ("incomplete", "budget", [])
    assert "$4,000" in api.finished(api.do(f"runs/{capped['run']}/refresh", budget=1))["answer"]

    server.script(Status(401))
    refused = api.perform("ask", question="What is the deposit?", model=MODEL)
    assert refused["outcome"] == "paused" and "OPENAI_API_KEY" in refused["reason"]
    assert api.do(f"runs/{refused['run']}/cancel")["outcome"] == "cancelled"


def test_choices_say_who_is_ready_and_where_text_goes(api, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a key that is never used")
    choices = api.read("choices")
    workers = {worker["model"]: worker for worker in choices["workers"]}
    assert choices["model"] == "local" and workers["local"]["ready"] and not workers["local"]["leaves_machine"]
    assert workers["anthropic"]["ready"] and workers["anthropic"]["leaves_machine"]
    assert not workers["openai"]["ready"] and "OPENAI_API_KEY" in workers["openai"]["problem"]


def test_readers_share_one_reading_and_never_get_an_older_one(board):
    memo, made, begun, go_on = Memo(board._store), [], threading.Event(), threading.Event()

    def make():
        made.append(len(made))
        begun.set()
        assert go_on.wait(60)
        return made[-1]

    with ThreadPoolExecutor(9) as threads:
        first = threads.submit(memo.get, "key", make)
        assert begun.wait(60)
        board.snapshot("moved")
        later = [threads.submit(memo.get, "key", make) for _ in range(8)]
        go_on.set()
    assert (first.result(), {one.result() for one in later}, made) == (0, {1}, [0, 1])
    with pytest.raises(ZeroDivisionError):
        memo.get("other", lambda: 1 / 0)
    assert memo.get("other", lambda: "mended") == "mended"


@pytest.mark.slow
def test_a_download_says_that_a_source_has_changed_though_no_page_was_open(api, board, room):
    lease = write(room, "lease.txt", LEASE)
    run = board.ask(RENT, [room]).run
    edit(lease, "$4,000", "$4,500")
    assert any("have changed" in line for line in paragraphs(api.get(f"/api/runs/{run}/file?format=docx").content))
