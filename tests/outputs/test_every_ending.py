import html
import json
import re
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from citeboard.outputs import deliverables
from citeboard.outputs.deliverables.model import Deliverable, Quotation, quoting
from tests.support.deliverables import RENT, answer, cited, claim, field, memo, parts, row, written

NASTY = "a\x00b\x1b[31m\x0b<script>x</script> ![i](http://x) | \ud800 <r>&</r> _x0041_"


def words_in(data):
    if data.startswith(b"PK"):
        trees = [etree.fromstring(part) for name, part in parts(data).items() if name.endswith((".xml", ".rels"))]
        return " ".join("".join(tree.itertext()) for tree in trees)
    return html.unescape(data.decode())


def everywhere(words):
    source = cited(words, words, words)
    styled = [claim(words, style=style) for style in ("title", "heading", "subheading")]
    styled += [claim(words, source, style=style) for style in ("sentence", "bullet", "numbered", "paragraph")]
    edit = claim(words, source, style="edit", cells=[words, words])
    return answer(*styled, field(words, words, source), row([words], [words, words], source), edit)


@pytest.mark.parametrize("ending", deliverables.ENDINGS)
def test_citations_survive_and_the_same_result_gives_the_same_bytes(ending):
    data = written(memo(), ending)
    for expected in (RENT.quote, "lease.docx", "§ 4.1", "The deposit is $8,000.50.", "side letter.pdf", "9%"):
        assert expected in words_in(data)
    assert written(memo(), ending) == data


@pytest.mark.parametrize("ending", deliverables.ENDINGS)
def test_control_characters_and_markup_in_a_document_do_no_harm(ending):
    data = written(everywhere(NASTY), ending)
    assert "script" in words_in(data) and not re.search("[\x00\x1b]", words_in(data))
    if ending in (".md", ".html"):
        assert b"<script>" not in data
    if ending == ".md":
        assert b"![" not in data


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.text("a1.()[]* \n\t'=", max_size=8))
def test_any_words_can_be_written(words):
    for ending in set(deliverables.ENDINGS) - {".pptx"}:
        assert "What is the rent?" in words_in(written(answer(*everywhere(words).claims[1:3]), ending))
        assert words_in(written(everywhere(words), ending))


def test_a_file_takes_its_own_claims_and_any_other_takes_all():
    both = answer(claim("For the memo.", file="memo.md"), claim("For the letter.", file="letter.md"))
    texts = [deliverables.render(deliverables.from_result(both, name), ".md") for name in ("out/memo.md", "all.md")]
    assert [(b"the memo" in text, b"the letter" in text) for text in texts] == [(True, False), (True, True)]


def test_json_is_the_result_or_the_blocks_of_a_document_composed_by_hand():
    assert json.loads(written(memo(), ".json")) == memo().model_dump(mode="json")
    composed = json.loads(deliverables.render(Deliverable("Rent", [Quotation(quoting(RENT))]), ".json"))
    assert composed["blocks"][0]["text"]["citations"][0]["quote"] == RENT.quote


def test_slides_go_on_where_they_overflow_and_lose_no_word():
    words = " ".join(f"word{number}" for number in range(500))
    slides = [part for name, part in parts(written(answer(claim(words)), ".pptx")).items() if "slides/slide" in name]
    assert len(slides) > 4 and re.findall(r"word\d+", b"".join(slides).decode()) == words.split()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_opens_each_kind(tmp_path):
    import pypdfium2

    names = [f"{ending[1:]}{ending}" for ending in (".docx", ".xlsx", ".pptx")]
    for name in names:
        (tmp_path / name).write_bytes(written(memo(), name[4:]))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", *names], cwd=tmp_path, check=True)
    for name in names:
        shown = " ".join(
            page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(tmp_path / f"{name[:4]}.pdf")
        )
        assert "$48,000" in shown and "lease.docx" in shown
