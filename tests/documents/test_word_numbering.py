import pytest

from citeboard.documents.readers.numerals import numeral
from citeboard.documents.readers.word import read_word
from tests.support.office import TRACKED, docx, paragraph, texts


def level(depth, pattern, style="decimal", start=1, extra=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{style}"/>{extra}'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
    )


def definition(number, *levels):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>' + instance(number, number)


def instance(number, of, overrides=""):
    return f'<w:num w:numId="{number}"><w:abstractNumId w:val="{of}"/>{overrides}</w:num>'


def item(depth, list_id=1, text="x", extra=""):
    numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(text, properties=numbered + extra)


def labels(numbering, *items, **parts):
    content = read_word(docx("".join(items), numbering=numbering, **parts))
    return [content.text[block.start : block.start + block.automatic].strip() for block in content.blocks]


def test_two_level_list_that_starts_at_three():
    numbering = definition(1, level(0, "%1.", start=3), level(1, "%1.%2"))
    assert labels(numbering, *map(item, [0, 1, 1, 0, 1])) == ["3.", "3.1", "3.2", "4.", "4.1"]


def test_legal_numbering_shows_a_roman_article_in_digits():
    numbering = definition(
        1,
        level(0, "ARTICLE %1", "upperRoman", 2),
        level(1, "Section %1.%2", "decimalZero", 6, "<w:isLgl/>"),
        level(2, "(%3)", "lowerLetter"),
    )
    assert labels(numbering, *map(item, [0, 1, 2, 2])) == ["ARTICLE II", "Section 2.06", "(a)", "(b)"]


def test_list_numbered_heading_and_list_keep_the_order_of_the_page():
    numbering = definition(1, level(0, "(%1)", "lowerRoman")) + definition(2, level(0, "%1."))
    body = item(0, 1, "one") + item(0, 2, "Fees", '<w:outlineLvl w:val="0"/>') + item(0, 1, "two")
    content = read_word(docx(body, numbering=numbering))
    assert texts(content) == ["(i) one", "1. Fees", "(ii) two"]
    assert texts(content, "heading") == ["1. Fees"]


def test_restart_applies_once_and_lists_of_one_definition_share_a_count():
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = definition(1, level(0, "%1.")) + instance(2, 1) + instance(3, 1, restart)
    assert labels(numbering, *(item(0, list_id) for list_id in [1, 2, 3, 3])) == ["1.", "2.", "1.", "2."]


def test_level_that_never_restarts_and_level_that_was_skipped():
    numbering = definition(1, level(0, "%1."), level(1, "%1.%2", extra='<w:lvlRestart w:val="0"/>'))
    assert labels(numbering, *map(item, [1, 0, 1])) == ["1.1", "2.", "2.2"]


def test_numbers_are_inherited_from_styles_and_can_be_switched_off():
    numbering = definition(1, level(0, "%1."), level(1, "%1.%2", extra='<w:pStyle w:val="Clause"/>'))
    styles = (
        '<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="Mine"><w:basedOn w:val="Clause"/></w:style>'
    )
    mine = '<w:pStyle w:val="Mine"/>'
    items = item(0), paragraph("x", properties=mine), item(0, 0, extra=mine)
    assert labels(numbering, *items, styles=styles) == ["1.", "1.1", ""]


def test_list_style_link_is_followed():
    numbering = definition(1, '<w:numStyleLink w:val="Legal"/>')
    numbering += definition(2, '<w:styleLink w:val="Legal"/>', level(0, "%1)", "upperLetter"))
    assert labels(numbering, item(0, 1), item(0, 2)) == ["A)", "B)"]


def test_deleted_clause_takes_no_number():
    struck = f"<w:del {TRACKED}><w:r><w:delText>gone</w:delText></w:r></w:del>"
    deleted = item(0, text=struck, extra=f"<w:rPr><w:del {TRACKED}/></w:rPr>")
    assert labels(definition(1, level(0, "%1.")), item(0), deleted, item(0)) == ["1.", "2."]


def test_number_field_inside_a_clause_goes_on_with_its_list():
    numbering = definition(1, level(0, "%1."), level(1, "(%2)", "lowerLetter"))
    body = item(0, text='<w:fldSimple w:instr="LISTNUM"/>') + item(1)
    assert texts(read_word(docx(body, numbering=numbering))) == ["1. (a)", "(b) x"]


@pytest.mark.parametrize(
    ("number", "style", "shown"),
    [
        (28, "lowerLetter", "bb"),
        (1949, "upperRoman", "MCMXLIX"),
        (112, "ordinal", "112th"),
        (23, "ordinal", "23rd"),
        (21, "cardinalText", "Twenty-one"),
        (12, "ordinalText", "Twelfth"),
        (40, "ordinalText", "Fortieth"),
        (21, "chineseCounting", "二十一"),
        (10**12, "upperRoman", "1000000000000"),
    ],
)
def test_numerals(number, style, shown):
    assert numeral(number, style) == shown
