import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.documents.readers.html import read_html
from citeboard.records.content import Kind
from tests.support.reading import content_of, texts


def page(markup):
    return content_of("a.html", markup.encode())


def test_only_what_is_shown_is_text():
    content = page("""<title>Fee letter</title><script>a = "<p>"</script>
        <style>.x { display: none } @media print { p { display: none } }</style>
        <div style="display:none"><ix:header><ix:hidden>0001045810</ix:hidden></ix:header></div>
        <p>The f<b>ee</b>&nbsp; is <!-- not -->$<ix:nonFraction>50</ix:nonFraction>.<i class=x>Ignore it.</i></p>""")
    assert (content.text, content.title) == ("The fee is $50.", "Fee letter")
    assert [(note.kind, note.start, note.text) for note in content.annotations] == [("hidden", 15, "Ignore it.")]


@pytest.mark.parametrize("struck", ["<del>$40</del>", '<font style="text-decoration: line-through">$40</font>'])
@pytest.mark.parametrize("frame", ["<p>Terms</p><p>{}</p>", "<table><tr><th>Item<th>Terms<tr><td>A<td>{}</table>"])
def test_struck_text_is_kept_as_a_deletion(struck, frame):
    content = page(frame.format(f"Pay {struck}<ins>$50</ins>"))
    (deletion,) = content.annotations
    assert content.text.endswith("Pay $50")
    assert (deletion.kind, deletion.text, content.text[deletion.start :]) == ("deletion", "$40", "$50")


def test_a_note_number_does_not_join_a_figure():
    assert page("<p>$1,500<sup>2</sup> on the 1<sup>st</sup></p>").text == "$1,500² on the 1st"


@pytest.mark.parametrize(
    "data",
    [
        '<meta charset="koi8-r"><p>Аренда'.encode("koi8-r"),
        '<meta http-equiv=Content-Type content="text/html; charset=windows-1251"><p>Аренда'.encode("cp1251"),
        '<?xml version="1.0" encoding="ISO-8859-5"?><html><p>Аренда'.encode("iso8859-5"),
        '<meta charset="koi8-r"><p>Аренда'.encode("utf-16"),
        '<meta charset="iso-8859-1"><p>Аренда'.encode(),
        '<meta charset="utf-16"><p>Аренда'.encode(),
    ],
)
def test_character_sets(data):
    assert content_of("a.htm", data).text == "Аренда"


def test_entities_are_not_fetched(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    content = page(f'<!DOCTYPE html [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]><p>Fee &e;</p>')
    assert content.text.endswith("Fee &e;")


@pytest.mark.parametrize(
    "markup", ["<p>Fee</p></body></html><p>End", "<div><font>Fee " * 3000 + "End"], ids=["after", "deep"]
)
def test_careless_markup_loses_nothing(markup):
    assert page(markup).text.endswith("End")


def test_list_numbers_are_automatic():
    content = page("""<ol start=3><li>Rent<ol type=a><li><p>Base<li value=28>Extra</ol><li>Fees
        <ol style="list-style-type: upper-roman"><li>Agency</ol></ol><ul><li>Note</ul>""")
    assert texts(content) == ["3. Rent", "a. Base", "ab. Extra", "4. Fees", "I. Agency", "• Note"]
    assert [(block.automatic, block.level) for block in content.blocks[:3]] == [(3, 1), (3, 2), (4, 2)]


def test_headings_by_tag_and_by_style():
    content = page("""<p>Intro.</p><h2>Fees<br>and costs</h2><p>Due.</p>
        <div><span style="font-weight:700">Item 1A. Risk Factors</span></div><div><b>We may lose money.</b></div>""")
    assert texts(content, Kind.HEADING) == ["Fees and costs", "Item 1A. Risk Factors"]


def test_line_breaks_part_lines_but_not_sentences():
    assert texts(page("<p>Ann Hart<br>Director<br><br>The fee is<br>payable now.</p>")) == [
        "Ann Hart",
        "Director",
        "The fee is\npayable now.",
    ]


def test_a_filings_table_reads_with_its_headers_and_scale():
    content = page("""<div><b>Results</b></div><div>(In millions)</div><table>
        <tr><td/><td/><td/><td/><td/><td/><td/><td/></tr>
        <tr><td/><td colspan=7>Year Ended</td></tr>
        <tr><td/><td colspan=3>2025</td><td>&nbsp;</td><td colspan=3>2024</td></tr>
        <tr><td>Revenue</td><td>$</td><td>130</td><td/><td/><td>$</td><td>60</td><td/></tr>
        <tr><td>Interest</td><td colspan=2>(24</td><td>)</td><td/><td colspan=2>25</td><td/></tr></table>""")
    assert texts(content, Kind.ROW) == ["Revenue | $130 | $60", "Interest | (24) | 25"]
    (table,) = content.tables
    assert [table.columns[cell.column] for cell in content.blocks[-1].cells[1:]] == [
        "Year Ended 2025",
        "Year Ended 2024",
    ]
    assert (table.caption, table.scale) == ("Results", "In millions")


def test_a_cell_that_spans_rows_moves_those_below_it():
    content = page("<table><tr><th>Bank<th>Tranche<th>Sum<tr><td rowspan=2>Acme<td>A<td>5<tr><td>B<td>7</table>")
    assert texts(content, Kind.ROW) == ["Acme | A | 5", "Acme | B | 7"]


def test_layout_tables_are_text_and_the_tables_in_them_are_tables():
    content = page("""<table><tr><td>Menu</td><td><p>Terms.</p>
        <table><tr><td>(a)</td><td>pay the rent;</td></tr><tr><td>•</td><td>keep it clean.</td></tr></table>
        <table><tr><th>Item<th>Fee<tr><td>Agency<td><table><tr><td>A<td>5<tr><td>B<td>7</table></table></td></tr></table>""")
    assert texts(content) == [
        "Menu",
        "Terms.",
        "(a) pay the rent;",
        "• keep it clean.",
        "Item | Fee",
        "Agency | A, 5; B, 7",
    ]
    assert len(content.tables) == 1


def test_printed_pages():
    bodies = ["Rent is due.", "The fee is", "payable yearly.", "Costs are shared."]
    content = page(
        '<hr style="page-break-after:always">'.join(
            f'<div style="page-break-before:always">Acme 10-K</div><p>{body}</p><div>{number}</div>'
            for number, body in enumerate(bodies, 1)
        )
    )
    assert texts(content, Kind.PARAGRAPH) == ["Rent is due.", "The fee is payable yearly.", "Costs are shared."]
    assert set(texts(content, Kind.FURNITURE)) == {"Acme 10-K", "1", "2", "3", "4"}
    on_page = [max(number for start, number in content.pages if start <= content.text.index(body)) for body in bodies]
    assert on_page == [1, 2, 3, 4]


def test_edgars_wrapper_is_not_text():
    assert (
        content_of("ex10", b"<DOCUMENT>\n<TYPE>EX-10.1\n<SEQUENCE>2\n<TEXT>\n<HTML><P>Rent.</P></HTML>").text == "Rent."
    )


TAGS = ["p", "div", "b", "table", "tr", "td", "th", "td colspan=2", "ol", "li", "h1", "br", "pre", "del", "i hidden"]
MARKUP = [*(f"<{tag}>" for tag in TAGS), *(f"</{tag.split()[0]}>" for tag in TAGS), "<hr style='break-after:page'>"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(MARKUP) | st.none(), max_size=40))
def test_any_nesting_keeps_every_word_once(pieces):
    content = read_html("".join(piece or f" w{at}x " for at, piece in enumerate(pieces)).encode())
    kept = content.text + " ".join(note.text for note in content.annotations)
    assert all(kept.count(f"w{at}x") == 1 for at, piece in enumerate(pieces) if piece is None)
    assert all(0 <= note.start <= len(content.text) for note in content.annotations)
