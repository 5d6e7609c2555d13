"""A user's real jobs, from an empty board, in a browser."""

import docx
import openpyxl
from playwright.sync_api import expect

from tests.support.browser import chromium  # noqa: F401
from tests.support.drafts import DRAFT, TERM_SHEET
from tests.support.pdfs import Pdf
from tests.support.rooms import write

expect.set_options(timeout=60_000)


def test_upload_ask_check_the_source_compare_correct_go_stale_refresh_and_export(api, page, room):
    write(room, "terms.md", TERM_SHEET)
    draft = write(room, "draft.txt", DRAFT)
    letter = Pdf().text(72, 100, "1. Doors. The doors stay shut.").turn()
    letter.text(72, 600, "2. Cold. The freezer is kept at minus 18 degrees.")
    (room / "letter.pdf").write_bytes(letter.save())
    source, selected = page.get_by_label("Source", exact=True), page.locator(".item[aria-current]")

    def go_to(section):
        page.get_by_label("Sections").get_by_role("link", name=section).click()

    page.goto(api.address)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(room)
    expect(page.get_by_text("3 documents, all read in full")).to_be_visible()

    go_to("Ask")
    expect(page.get_by_text("Nothing leaves this machine")).to_be_visible()
    page.get_by_label("Question or task").fill("At how many degrees is the freezer kept?")
    page.keyboard.press("Enter")
    expect(selected).to_contain_text("minus 18 degrees")
    page.get_by_role("button", name="Close the source").click()
    selected.get_by_role("button", name="Open letter.pdf").click()
    expect(source.locator("mark")).to_be_in_viewport()
    expect(source.get_by_alt_text("Page 2")).not_to_have_js_property("naturalWidth", 0)

    go_to("Review")
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("combobox", name="Baseline").select_option("terms.md")
    page.get_by_role("combobox", name="Draft").select_option("draft.txt")
    page.get_by_role("button", name="Compare").click()
    expect(selected).to_contain_text("Handling fee")
    expect(source.get_by_label("terms.md").locator("mark", has_text="200 bps")).to_be_in_viewport()
    expect(source.get_by_label("draft.txt").locator("mark", has_text="2.25%")).to_be_in_viewport()

    page.keyboard.press("c")
    expect(page.locator(".item", has_text="Handling fee")).to_contain_text("Confirmed by Ada")
    expect(selected).not_to_contain_text("Handling fee")
    page.keyboard.press("e")
    page.get_by_label("The right wording").fill("Agreed on the call of 3 May.")
    page.keyboard.press("Enter")
    expect(selected).to_contain_text("Corrected by Ada")

    write(room, "draft.txt", DRAFT.replace("2.25%", "2.50%"))
    go_to("Documents")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(draft)
    expect(page.get_by_text("1 in a new version")).to_be_visible()
    page.go_back()
    expect(selected).to_contain_text("Stale")
    expect(selected.locator("del")).to_have_text("2.25")
    expect(selected.locator("ins")).to_have_text("2.50")
    expect(source).to_contain_text("This is version 1")

    page.get_by_role("button", name="Refresh").click()
    expect(selected).to_contain_text("50 bps higher")
    expect(page.get_by_text("Agreed on the call of 3 May.")).to_be_visible()

    def downloaded(kind):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download as {kind}").click()
        download.value.save_as(file := room.parent / download.value.suggested_filename)
        return file

    assert "Agreed on the call of 3 May." in docx.Document(downloaded("Word")).element.xml
    cells = [str(cell) for sheet in openpyxl.load_workbook(downloaded("Excel")) for row in sheet.values for cell in row]
    assert any("50 bps higher" in cell for cell in cells)
