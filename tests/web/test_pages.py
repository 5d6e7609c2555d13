"""What the everyday walk leaves out: live runs, restarts, long tables, awkward text and small screens."""

import signal

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium  # noqa: F401
from tests.support.model_server import MODEL
from tests.support.rooms import LEASE, RENT, SUPPLY, write
from tests.support.scripted_swarm import ScriptedSwarm
from tests.support.workspace import Held, serve_command

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


def test_a_live_run_is_controlled_from_the_page_and_outlives_a_crash(server, page, board_location):
    examining = Held(ScriptedSwarm.examine)
    server.script(ScriptedSwarm(examine=examining))
    with serve_command(board_location, "--port", 0) as first:
        first.upload({"lease.txt": LEASE, "supply.txt": SUPPLY})
        page.goto(f"{first.address}#/ask")
        page.get_by_label("Question or task").fill("Write a memo on every amount payable.")
        page.get_by_label("Worker").select_option("Another model…")
        page.get_by_placeholder("PROVIDER:NAME").fill(MODEL)
        page.get_by_label("Effort").select_option("Standard")
        page.get_by_label("Cap").fill("3")
        expect(page.get_by_text("will be sent out")).to_be_visible()
        expect(page.get_by_text("Forecast: about $")).to_be_visible()
        assert not server.prompts
        page.get_by_role("button", name="Ask").click()
        assert examining.asked.wait(120)
        expect(page.locator(".signals")).to_contain_text("What amounts are payable?")
        expect(page.locator(".meters")).to_contain_text("of $3.00")

        page.get_by_role("textbox", name="Directive").fill("Mind the deposit.")
        page.keyboard.press("Enter")
        expect(page.get_by_role("listitem").filter(has_text="Mind the deposit.")).to_be_visible()
        page.locator(".item", has_text="Find the amounts.").click()
        page.get_by_role("button", name="Retract").click()
        expect(page.locator(".item", has_text="Find the amounts.")).to_contain_text("Rejected by Ada")
        page.get_by_role("button", name="Pause").click()
        page.get_by_role("button", name="Resume").click()
        expect(page.get_by_text("Running")).to_be_visible()
    expect(page.get_by_text("The workspace is not answering")).to_be_visible()
    paid = len(server.prompts)
    examining.release()

    with serve_command(board_location) as second:
        assert second.address == first.address
        expect(page.get_by_role("button", name="Download as Word")).to_be_visible()
        expect(page.locator(".item[aria-current]")).to_contain_text("$4,000")
        expect(page.get_by_text("The workspace is not answering")).to_be_hidden()
        assert not set(server.prompts[: paid - 1]) & set(server.prompts[paid:])
        page.get_by_title("Jobs, receipts and log").click()
        expect(page.get_by_role("cell", name="Lost")).to_have_count(1)

        second.process.send_signal(signal.SIGINT)  # with the page's stream open
        assert second.process.wait(60) == 0 and "Traceback" not in second.process.stderr.read()


def test_a_long_answer_is_a_document_whose_sentences_lead_to_their_evidence(server, api, board, page):
    server.script(ScriptedSwarm())
    api.upload({"lease.txt": LEASE})
    answer = board.ask("Write a memo on the amounts.", deliverables=["memo.docx"], model=MODEL)
    page.goto(f"{api.address}#/runs/{answer.run}")
    document = page.locator(".prose")
    expect(document.get_by_role("heading")).to_have_text(["Review", "Conclusion", "Amounts"])
    document.get_by_role("row").filter(has_text="$12,000").get_by_role("button").click()
    expect(page.locator("#source mark")).to_contain_text("$12,000")
    page.keyboard.press("t")
    expect(page.locator("section", has_text="Rests on").locator(".item").first).to_contain_text("$12,000")
    page.get_by_role("link", name="Show in the graph").click()
    page.locator(".graph").get_by_role("button", name="lease.txt").first.click()
    expect(page.locator("#source mark")).to_contain_text("$12,000")


def test_a_table_is_sorted_filtered_paged_and_decided_by_keyboard(api, board, page, room):
    for number in range(1, 106):
        write(room, f"lease {number}.txt", f"The monthly rent is ${number * 100:,}.")
    page.goto(f"{api.address}#/runs/{board.table([RENT], room).run}")
    cells = page.locator("td.item")
    page.get_by_role("button", name=RENT).click()
    expect(cells.nth(1)).to_have_text("$200")
    page.get_by_role("button", name="Next").click()
    expect(cells).to_have_text(["$10,100", "$10,200", "$10,300", "$10,400", "$10,500"])
    page.get_by_label("Value").fill("dear")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Write it like $5,000")).to_be_visible()
    page.get_by_label("Value").fill("$10,200")
    page.keyboard.press("Enter")
    expect(cells).to_have_text(["$10,300", "$10,400", "$10,500"])
    cells.first.click()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#source mark")).to_contain_text("$10,400")
    page.keyboard.type("ce")
    page.get_by_label("The right wording").fill("$99,000")
    page.keyboard.press("Enter")
    expect(cells).to_have_text(["$10,300", "$10,400Confirmed", "$99,000Corrected"])


def test_markup_stays_text_and_a_far_passage_is_marked_exactly_on_any_screen(api, page):
    markup = "<img src=x onerror=document.title=1><b>bold</b>"
    filler = "\n\n".join(f"{number}. The parties note item {number} in the register." for number in range(1, 3000))
    sentence = f"The monthly rent is $4,000 {markup}."
    api.upload({"<b>lease.txt": f"{filler}\n\nIt was signed 😀😀 in May. {sentence} It is never late.\n\n{filler}"})
    run = api.perform("ask", question=RENT)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{api.address}#/runs/{run['run']}")
    page.get_by_role("button", name="Open <b>lease.txt").first.click()
    expect(page.locator("#source mark")).to_have_text(run["citations"][0]["quote"])
    expect(page.locator("#source mark")).to_be_in_viewport()
    assert markup in run["citations"][0]["quote"] and not page.locator("b, img[src=x]").count()

    shown = {
        "documents": "<b>lease.txt", "ask": RENT, "review/table": "Contract review", "board": markup,
        "board/passages?query=rent": markup, "board/parties": "No document introduces", "board/graph": markup,
        "operations": RENT, "operations/r1": "Completed", "operations/readiness": "verifies", "api": "/api/runs/{run}",
        "runs/r9": "There is no run r9", "entries/abcdef": "Nothing on the board", "nowhere": "There is no page",
    }  # fmt: skip
    for address, words in shown.items():
        page.goto(f"{api.address}#/{address}")
        expect(page.locator("main")).to_contain_text(words)
        assert not page.locator(".page b:text-is('bold'), img[src=x]").count()
        assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth"), address


def test_a_heading_that_says_more_than_its_sources_is_marked(server, api, board, page):
    server.script(ScriptedSwarm())
    api.upload({"lease.txt": LEASE})
    run = board.ask("Write a memo on the amounts.", deliverables=["memo.docx"], model=MODEL).run
    result = api.read(f"runs/{run}")
    heading = next(claim for claim in result["claims"] if claim["text"] == "Amounts")
    heading.update(text="Amounts rise by 9%", unsupported=["9%"])
    result["marks"][heading["id"]] = ["Unverified: its sources do not hold 9%"]
    page.route(f"**/api/runs/{run}", lambda route: route.fulfill(json=result))
    page.goto(f"{api.address}#/runs/{run}")
    expect(page.get_by_role("heading", name="Amounts rise")).to_contain_text("Unverified")


def test_a_conflict_is_ruled_on_where_it_is_shown_and_the_ruling_taken_back_at_the_document(api, page):
    api.upload({"lease.txt": LEASE, "letter.txt": LEASE.replace("$4,000", "$4,500")})
    page.goto(f"{api.address}#/runs/{api.perform('check')['run']}")
    page.get_by_role("button", name="Say which prevails").click()
    expect(page.get_by_role("button", name="Record")).to_be_disabled()
    page.get_by_label("Relation").select_option("is governed by")
    page.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="Refresh").click()
    expect(page.get_by_text("You have ruled that letter.txt governs.")).to_be_visible()

    page.goto(f"{api.address}#/documents")
    page.locator("summary", has_text="lease.txt").click()
    page.get_by_role("button", name="Take back").click()
    expect(page.get_by_role("button", name="Take back")).to_be_hidden()
    assert api.read("rulings") == {"rulings": []}
