import json

import pytest

import citeboard
from citeboard.outputs import evidence
from citeboard.records.runs import Task
from tests.support.browser import DESK, PHONE, chromium  # noqa: F401
from tests.support.rooms import LEASE, SUPPLY, write
from tests.support.swarmed import note, post, span

HOSTILE = '</script><script>document.title="ran"</script><!--<script><img src="x.png" onerror="document.title=1">'
NAME = "<b>notes & 'more'.txt"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """The page's file, and the map in it."""
    folder = tmp_path_factory.mktemp("map")
    texts = {"lease.txt": LEASE, "supply.txt": SUPPLY, NAME: f"Notes\n\nIt says {HOSTILE} here.\n"}
    with citeboard.open(folder / "board") as board:
        board.add([write(folder / "room", name, text) for name, text in texts.items()])
        post(
            board,
            Task("blackboard", f"What of {HOSTILE}?"),
            note("rent", "Rent is $4,000.", span(board, "lease.txt", "The monthly rent is $4,000.")),
            note("paper", "Paper is EUR 850.", span(board, "supply.txt", "EUR 850 per tonne")),
            note("cheap", "That is cheap.", kind="analysis", iteration=1, rests_on=["rent"]),
            note(
                "both",
                "It pays twice.",
                kind="analysis",
                iteration=2,
                rests_on=["rent", "paper"],
                supersedes=["cheap"],
            ),
            note("odd", HOSTILE, span(board, NAME, HOSTILE), kind="analysis", iteration=2, label=HOSTILE),
        )
        board.export(folder / "map.html")
        return folder / "map.html", evidence.gather(board._store)


@pytest.fixture
def visit(chromium, shared):  # noqa: F811
    """Opens the page. Afterwards, it must have asked for nothing but itself, and logged no complaint."""
    pages, requests, complaints = [], [], []

    def opened(place="", **device):
        pages.append(page := chromium.new_page(**(device or DESK)))
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.goto(f"{shared[0].as_uri()}#{place}")
        return page

    yield opened
    for page in pages:
        page.close()
    assert ({url.partition("#")[0] for url in requests}, complaints) == ({shared[0].as_uri()}, [])


def listed(page):
    return page.locator(".eg-row > span:last-child").all_inner_texts()


def picture(page):
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    return page.locator("canvas").evaluate("(canvas) => canvas.toDataURL()")


def test_markup_in_documents_is_shown_as_text_and_no_request_is_made(visit):
    page = visit()
    statement = page.locator(".statement", has_text=HOSTILE)
    statement.locator("summary", has_text=NAME).click()
    assert statement.locator("mark").inner_text() == HOSTILE
    statement.get_by_text("Trace").click()
    assert page.locator(".eg-panel mark").inner_text() == page.locator(".eg-panel h2").inner_text() == HOSTILE
    assert (page.title(), page.locator("script").count(), page.locator("img").count()) == ("room · Evidence map", 2, 0)


def test_search_filters_and_the_chain_to_the_source_by_keyboard(visit):
    page = visit("map")
    page.get_by_label("Search").fill("TONNE")  # a word of the quote alone
    assert listed(page) == ["Paper is EUR 850."]
    page.get_by_label("Search").fill("")
    page.get_by_label("Show").select_option("Across documents")
    assert listed(page) == ["It pays twice."]
    page.locator(".eg-row").press("Enter")
    assert page.locator(".eg-chain mark").all_inner_texts() == ["The monthly rent is $4,000.", "EUR 850 per tonne"]
    for key in ("Tab", "Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    panel = page.locator(".eg-panel").inner_text()
    assert all(words in panel for words in ("The price of paper is EUR 850", "By reader", "80%", "It pays twice."))
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    assert page.locator(".eg-row:focus").inner_text().endswith("It pays twice.")


def test_playback_shows_the_board_as_it_was(visit):
    page = visit("map")
    page.get_by_label("Step").fill("1")
    assert listed(page) == ["That is cheap.", "Rent is $4,000.", "Paper is EUR 850."]
    page.get_by_text("Play back").click()
    page.locator(".eg-playback").get_by_text("Now", exact=True).wait_for()
    assert "That is cheap." not in listed(page) and len(listed(page)) == 4


def test_a_document_shows_what_would_fall_without_it(visit):
    page = visit("map")
    page.get_by_label("Document", exact=True).select_option("lease.txt")
    lists = page.locator(".eg-panel .eg-list").all_inner_texts()
    assert [text.splitlines()[-1] for text in lists] == ["Rent is $4,000.", "It pays twice."]


def test_a_click_on_the_canvas_opens_the_entry_there_and_a_drag_does_not(visit):
    page = visit("map/entry/both")
    page.get_by_label("Fit the whole map").click()
    page.get_by_text("← Back").click()
    page.mouse.move(0, 0)
    page.locator("canvas").focus()
    before = picture(page)
    # Only the entry that spans documents is drawn in solid violet.
    x, y = page.locator("canvas").evaluate("""(canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const at = new Uint32Array(data.buffer).indexOf(0xffc43f7a), box = canvas.getBoundingClientRect();
        return [box.left + at % canvas.width, box.top + at / canvas.width + 5];
    }""")
    page.mouse.move(x, y), page.mouse.down(), page.mouse.move(x + 40, y), page.mouse.up()
    assert picture(page) != before and page.locator("article:visible .eg-words").count() == 0
    page.mouse.click(x + 40, y)
    assert page.locator(".eg-words").inner_text() == "It pays twice."


def test_on_a_phone_nothing_overflows_and_a_pinch_zooms(visit):
    page = visit(**PHONE, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.get_by_role("link", name="Map", exact=True).tap()
    before, touch = picture(page), page.context.new_cdp_session(page)
    for kind, spread in (("touchStart", 20), ("touchMove", 50), ("touchMove", 90), ("touchEnd", 0)):
        fingers = [{"x": 195 + side * spread, "y": 300, "id": side + 1} for side in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert picture(page) != before and page.evaluate("visualViewport.scale") == 1
    page.get_by_label("Fit the whole map").tap()
    assert picture(page) == before


def test_the_briefing_needs_no_script(visit):
    page = visit(**DESK, java_script_enabled=False)
    assert page.locator("#conclusions").get_by_text("It pays twice.").is_visible()
    assert not page.get_by_text("Trace").first.is_visible()


def test_the_module_runs_on_a_page_that_allows_nothing_inline(chromium, shared):  # noqa: F811
    files = {
        "index.html": "<link rel=stylesheet href=graph.css><script type=module src=host.js></script><main></main>",
        "host.js": f"""import {{ mountGraph }} from "./graph.js";
            const onOpenCitation = (citation) => (window.opened = citation);
            const data = {json.dumps(evidence.graph_data(shared[1]))};
            mountGraph(document.querySelector("main"), data, {{ onOpenCitation }}).view({{ entry: "rent" }});""",
    } | {path.name: path.read_text(encoding="utf-8") for path in evidence.STATIC.iterdir()}
    types, complaints = {"html": "text/html", "js": "text/javascript", "css": "text/css"}, []

    def serve(route):
        name, policy = route.request.url.rpartition("/")[2], {"Content-Security-Policy": "default-src 'self'"}
        route.fulfill(body=files.get(name, ""), content_type=types.get(name.rpartition(".")[2]), headers=policy)

    with chromium.new_page(**DESK) as page:
        page.route("**/*", serve)
        page.on("console", lambda message: complaints.append(message.text))
        page.goto("http://localhost/index.html")
        page.get_by_role("button", name="lease.txt, § 2").click()
        citation = page.evaluate("window.opened")
        assert LEASE[citation["start"] : citation["end"]] == citation["quote"] == "The monthly rent is $4,000."
        assert (citation["document"], complaints, page.locator("[style]").count()) == ("lease.txt", [], 0)
