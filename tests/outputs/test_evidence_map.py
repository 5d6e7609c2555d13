import itertools
import json
import math
import random
import re
import shutil
import string

import pytest
from msgspec.structs import replace

import citeboard
from citeboard.outputs import evidence
from citeboard.outputs.evidence import selection
from citeboard.outputs.evidence.briefing import Briefing
from citeboard.outputs.evidence.records import Part
from citeboard.records.entries import ClaimDetail, Layout, Posting
from citeboard.records.runs import Task
from tests.support.model_server import KEY, MODEL
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, write
from tests.support.scripted_swarm import ScriptedSwarm
from tests.support.swarmed import note, post, span

COSTS = Task("blackboard", "What does the tenant pay?")
slow = pytest.mark.slow


def add_costs(board, room):
    """Two notes, a total that rests on both, and a conclusion that rests on the total."""
    board.add([write(room, "lease.txt", LEASE), write(room, "supply.txt", SUPPLY)])
    post(
        board,
        COSTS,
        note("rent", "Rent is $4,000.", span(board, "lease.txt", "The monthly rent is $4,000.")),
        note("paper", "Paper is EUR 850.", span(board, "supply.txt", "EUR 850 per tonne")),
        note("both", "It pays rent, and for paper.", kind="analysis", iteration=1, rests_on=["rent", "paper"]),
        note("dear", "That is dear.", kind="analysis", iteration=2, rests_on=["both"]),
    )


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("costs")
    with citeboard.open(folder / "board") as board:
        add_costs(board, folder / "room")
    return folder / "board"


@pytest.fixture
def costs(original, tmp_path):
    """A copy of that board. Its files are shared, and must not be edited."""
    with citeboard.open(shutil.copytree(original, tmp_path / "costs")) as board:
        yield board


def gathered(board, **options):
    map = evidence.gather(board._store, **options)
    return map, {node.id: node for node in map.nodes}


def fragility(map):
    return {
        source.name: ([map.nodes[one].id for one in source.falls], [map.nodes[one].id for one in source.weakens])
        for source in map.sources
    }


def exported(board, file):
    saved = board.export(file)
    return file.read_text(encoding="utf-8"), saved


def test_what_falls_is_told_from_what_weakens(costs):
    both = ["both", "dear"]
    assert fragility(gathered(costs)[0]) == {"lease.txt": (["rent"], both), "supply.txt": (["paper"], both)}


@slow
def test_support_from_another_document_holds_an_entry_up_until_it_goes_stale(board, room):
    add_costs(board, room)
    post(board, COSTS, note("also", "Ten days.", span(board, "supply.txt", "10 business days"), supports=["rent"]))
    assert fragility(gathered(board)[0])["lease.txt"][0] == []
    edit(room / "supply.txt", "10 business days", "12 business days")
    board.status()
    assert fragility(gathered(board)[0])["lease.txt"][0] == ["rent"]


def test_a_quote_comes_with_its_place_and_context(costs):
    map, nodes = gathered(costs)
    quote = map.quotes[nodes["rent"].quotes[0]]
    assert (quote.text, quote.place, map.altered) == ("The monthly rent is $4,000.", "§ 2", 0)
    assert (quote.before + quote.text + quote.after).strip("… ") in LEASE
    assert quote.before.endswith("2. Rent. ")


def test_disputes_gaps_and_open_questions_reach_the_briefing(costs, tmp_path):
    post(
        costs,
        COSTS,
        note("free", "There is no rent.", contradicts=["rent"]),
        note("vat", "Nothing on VAT.", kind="gap"),
        note("term", "Nothing on the term.", kind="gap"),
        note("found", "Five years.", span(costs, "lease.txt", "every five years"), addresses=["term"]),
        note("who", "Who guarantees it?", kind="strategy", signal="high"),
    )
    page, _ = exported(costs, tmp_path / "map.html")
    sections = dict(re.findall(r'<section id="(\w+)">(.*?)</section>', page, re.DOTALL))
    assert list(sections) == ["conclusions", "disputes", "gaps", "questions", "reading", "fragility", "audit"]
    assert all(words in sections["disputes"] for words in ("There is no rent.", "Rent is $4,000.", "Ungrounded"))
    assert "Nothing on VAT." in sections["gaps"] and "the term" not in sections["gaps"]
    assert "Who guarantees it?" in sections["questions"]
    assert "That is dear." in sections["conclusions"] and "Paper is" not in sections["conclusions"]


@slow
def test_staleness_and_peoples_words_are_shown(board, room, tmp_path):
    board.add([write(room, "lease.txt", LEASE)])
    board.ask(RENT)
    deposit, law = (board.ask(f"What is the {what}?").claims[0] for what in ("security deposit", "governing law"))
    board.decide(deposit.id, "correct", value="It is $13,000.")
    board.decide(law.id, "reject")
    edit(room / "lease.txt", "$4,000", "$4,500")
    briefing = exported(board, tmp_path / "map.html")[0].partition("<script")[0]
    assert all(words in briefing for words in ("It now reads: “", "$4,500", "It is $13,000.", "Corrected by Ada"))
    assert "Run r3" not in briefing


def test_text_cannot_close_or_open_a_tag_in_the_page(costs):
    post(costs, COSTS, note("odd", "</script><script>alert(1)</script><!--", kind="analysis"))
    page = evidence.page(gathered(costs)[0])
    assert (page.count("<script"), page.count("</script"), page.count("<!--")) == (2, 2, 0)
    assert "&lt;/script&gt;" in page and "default-src &#39;none&#39;" in page


def test_a_long_answer_keeps_its_headings_and_tables(costs):
    rent = (span(costs, "lease.txt", "$4,000"),)
    row = Layout("row", columns=("Item", "Amount"), cells=("Rent", "$4,000"))
    parts = [("Outgoings", Layout("heading"), ()), ("Rent: $4,000", row, rent)]
    claims = [
        Posting(id=text, kind="analysis", text=text, detail=ClaimDetail(layout=at), citations=cited)
        for text, at, cited in parts
    ]
    map, nodes = gathered(costs, inquiry=post(costs, Task("ask", "Draft a memo"), *claims))
    assert (list(nodes), map.title) == (["Rent: $4,000"], "Draft a memo")
    assert re.search(r"<h4[^>]*>Outgoings</h4>.*>Amount</th>.*>\$4,000</td>", evidence.page(map), re.DOTALL)


def test_playback_goes_by_iteration_and_lets_the_superseded_go(costs):
    post(costs, COSTS, note("fair", "That is fair.", kind="analysis", iteration=3, supersedes=["dear"]))
    costs.ask(RENT)
    map, nodes = gathered(costs)
    assert [step.label for step in map.steps] == [*(f"Iteration {number}" for number in range(4)), "Run r1, result"]
    assert (nodes["dear"].step, nodes["dear"].until, nodes["rent"].until) == (2, 3, None)


@pytest.mark.parametrize("ending", [".html", pytest.param(".mmd", marks=slow)])
def test_nothing_of_a_local_only_document_is_shared(costs, tmp_path, ending):
    costs.ask("Who audits the zoo?")
    secret = write(tmp_path, "whistle.txt", "MEMO\n\n1. Zanzibar audits the zoo.\n\n2. The monthly rent is $9,999.\n")
    costs.add([secret], local_only=True)
    hidden = span(costs, "whistle.txt", "Zanzibar")
    post(
        costs,
        COSTS,
        note("cites", "Zanzibar is named.", hidden, signal="high"),
        note("saw", "I recall Zanzibar.", shown=(hidden.document,)),
        note("built", "So Zanzibar it is.", kind="analysis", rests_on=["cites", "rent"]),
    )
    costs.ask(RENT), costs.check(), costs.compare("lease.txt", "whistle.txt"), costs.table([RENT])
    costs.rule("whistle.txt", "governs", "lease.txt")
    text, saved = exported(costs, tmp_path / f"map{ending}")
    assert not re.search("zanzibar|whistle|9,999", text, re.IGNORECASE)
    assert "That is dear." in text and "1 local-only document" in text and "1 local-only document" in saved.notes[0]


def test_beyond_its_limit_a_map_keeps_conclusions_and_what_they_rest_on(costs, monkeypatch):
    post(costs, Task("read"), *(note(f"n{number}", "A note.") for number in range(5)))
    monkeypatch.setattr(selection, "MOST_ENTRIES", 5)
    map, nodes = gathered(costs)
    assert list(nodes) == ["rent", "paper", "both", "dear", "n4"]
    assert "4 entries" in map.notes[0]


def test_the_diagram_filters_and_says_what_it_left_out(costs):
    post(costs, COSTS, note("free", "There is no rent.", contradicts=["rent"]))
    map, _ = gathered(costs)
    disputed = evidence.mermaid(map, status="disputed", direction="LR")
    assert disputed.startswith("flowchart LR\n") and "e4 x--x|contradicts| e0" in disputed and "dear" not in disputed
    assert "2 of 5 entries are shown." in evidence.mermaid(map, most=2)
    for bad in ({"direction": "TD; click"}, {"status": "new"}, {"most": 0}):
        with pytest.raises(citeboard.Error):
            evidence.mermaid(map, **bad)


def test_no_text_breaks_out_of_a_mermaid_label(costs):
    map, _ = gathered(costs)
    pieces = [
        '"]',
        "%%{init: {}}%%",
        "<img>",
        "#quot;",
        "$$",
        "direction LR",
        "fa:fa-x",
        *string.printable,
        *"\0\u2028é",
    ]

    def skeleton():
        return re.sub(r'"(?:[^"#<>`&\\;\n]|#\d+;)+"', "LABEL", evidence.mermaid(map))

    plain, chance = skeleton(), random.Random(0)
    assert '"' not in plain
    for _ in range(300):
        map.nodes[0].text = map.sources[0].name = "".join(chance.choices(pieces, k=chance.randrange(40)))
        assert skeleton() == plain and not re.search(r"direction LR|%%|\$\$|fa:fa", evidence.mermaid(map))


@pytest.mark.parametrize(("documents", "entries"), [(1, 1), (6, 60), pytest.param(330, 600, marks=slow)])
def test_nothing_overlaps_and_the_layout_is_always_the_same(costs, documents, entries):
    map, nodes = gathered(costs)
    map.sources, map.edges = [map.sources[0]] * documents, []
    spans = ({number % documents, number * number % documents} for number in range(entries))
    map.nodes = [replace(nodes["rent"], sources=sorted(sources)) for sources in spans]
    data = evidence.graph_data(map)
    assert json.dumps(data, allow_nan=False) == json.dumps(evidence.graph_data(map))

    def apart(one, other):
        return math.hypot(one["x"] - other["x"], one["y"] - other["y"])

    assert all(apart(*pair) > 0.8 for pair in itertools.combinations(data["nodes"], 2))
    assert all(apart(a, b) > a["radius"] + b["radius"] for a, b in itertools.combinations(data["clusters"], 2))
    assert all(apart(node, home := data["clusters"][node["cluster"]]) < home["radius"] for node in data["nodes"])


@slow
def test_an_empty_board_exports_and_a_bad_name_is_refused(board, room, tmp_path):
    assert "There are none to show." in exported(board, tmp_path / "empty.HTML")[0]
    assert "nothing to show" in exported(board, tmp_path / "empty.mmd")[0]
    board.add([write(room, "page.html", "<p>A source.</p>")])
    for file, why in (
        ("map.pdf", "ends in .html, .json or .mmd"),
        ("no/map.html", "no folder"),
        ("room/page.html", "never"),
    ):
        with pytest.raises(citeboard.Error, match=why):
            board.export(tmp_path / file)


@slow
def test_a_swarms_claims_run_down_to_its_first_read_and_survive_json(board, room, server, tmp_path):
    server.script(ScriptedSwarm())
    write(room, "lease.txt", LEASE), write(room, "supply.txt", SUPPLY)
    answer = board.ask(
        "Write a memo on the amounts.", [room], model=MODEL, effort="thorough", deliverables=["memo.docx"]
    )
    map, nodes = gathered(board)
    beneath = {edge.source: edge.target for edge in map.edges if edge.relation == "rests_on"}
    claim = map.nodes.index(nodes[next(claim.id for claim in answer.claims if claim.citations)])
    assert map.steps[map.nodes[beneath[beneath[claim]]].step].label == "First read"
    assert {node.role for node in map.nodes if "conclusion" in node.flags} == {"claim"}
    assert "question" in {node.role for node in map.nodes} and not map.questions
    assert KEY not in exported(board, tmp_path / "board.json")[0]
    board.restore(tmp_path / "board.json")
    assert replace(gathered(board)[0], made=map.made, position=map.position) == map


def test_the_briefing_puts_a_memo_before_its_workbook_and_the_gravest_gap_first(costs):
    map, _ = gathered(costs)
    map.inquiries[0].parts = [Part("paragraph", 0, file="terms.xlsx"), Part("paragraph", 1, file="memo.docx")]
    for node, severity in zip(map.nodes[2:], ("high", "critical"), strict=True):
        node.role, node.severity = "gap", severity
    briefing = Briefing(map)
    assert [block.parts[0].file for block in briefing.results[0].blocks] == ["memo.docx", "terms.xlsx"]
    assert briefing.listed_gaps == [3, 2]
