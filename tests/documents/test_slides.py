import io

from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from citeboard.documents.readers.slides import read_slides
from tests.support.office import NAMESPACES, edited, marked, records, texts, with_part
from tests.support.reading import saved

SLIDE = "ppt/slides/slide1.xml"
BOX = [Inches(1), Inches(2), Inches(6), Inches(3)]


def titled(deck, title="Results"):
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = title
    return slide


def text_box(shapes, text, left=1, top=2, width=3):
    shapes.add_textbox(Inches(left), Inches(top), Inches(width), Inches(0.8)).text_frame.text = text


def test_columns_and_groups_are_read_in_order_whatever_order_they_were_drawn_in():
    deck = Presentation()
    slide = titled(deck)
    text_box(slide.shapes, "Source", 1, 6, 8)
    text_box(slide.shapes, "Against", 5, 2)
    text_box(slide.shapes.add_group_shape().shapes, "Slow", 5, 3)
    text_box(slide.shapes, "Cheap", 1, 3)
    text_box(slide.shapes, "For", 1, 2)
    content = read_slides(saved(deck))
    assert texts(content) == ["Results", "For", "Cheap", "Against", "Slow", "Source"]
    assert content.title == "Results"


def test_notes_pages_and_hidden_slides():
    deck = Presentation()
    titled(deck).notes_slide.notes_text_frame.text = "Go slowly."
    titled(deck, "Backup").element.set("show", "0")
    content = read_slides(saved(deck))
    assert texts(content, "note") == ["Go slowly."]
    assert (content.pages, content.blocks[-1].place) == ([(0, 1), (content.blocks[-1].start, 2)], "slide 2")
    assert marked(content, "hidden") == [("Backup", "hidden slide")]


def test_tables_and_chart_data_read_with_their_headers():
    deck = Presentation()
    table = titled(deck).shapes.add_table(3, 3, *BOX).table
    table.cell(0, 1).merge(table.cell(0, 2))
    for cell, text in zip(table.iter_cells(), ["", "2024", "", "Unit", "H1", "H2", "East", "1", "2"], strict=True):
        cell.text = text
    data = CategoryChartData(number_format="0.0%")
    data.categories = ["Q1"]
    data.add_series("Margin", [0.125])
    titled(deck).shapes.add_chart(XL_CHART_TYPE.LINE, *BOX, data)
    assert records(read_slides(saved(deck))) == [
        {"Unit": "East", "2024 H1": "1", "2024 H2": "2"},
        {"": "Q1", "Margin": "12.5%"},
    ]


def test_automatic_numbers():
    deck = Presentation()
    text_box(titled(deck).shapes, "Sign\nPay")
    numbered = '<a:p><a:pPr><a:buAutoNum type="alphaLcParenBoth" startAt="2"/></a:pPr>'
    assert texts(read_slides(edited(saved(deck), SLIDE, "<a:p>", numbered)))[1:] == ["(b) Sign", "(c) Pay"]


def test_old_and_modern_comments():
    deck = Presentation()
    titled(deck)
    modern = "<txBody><a:p><a:r><a:t>{}</a:t></a:r></a:p></txBody>".format
    comments = (
        f'<cmLst {NAMESPACES}><cm authorId="1"><text>Old</text></cm>'
        f"<cm><replyLst><reply>{modern('Reply')}</reply></replyLst>{modern('New')}</cm></cmLst>"
    )
    data = with_part(saved(deck), SLIDE, "comments", "ppt/comments.xml", comments)
    data = with_part(
        data, "ppt/presentation.xml", "authors", "ppt/authors.xml", '<all><author id="1" name="Bo"/></all>'
    )
    content = read_slides(data)
    assert texts(content, "comment") == ["[Bo] Old", "New", "Reply"]
    assert content.blocks[1].place == "slide 1, comment by Bo"


def test_smartart_is_read_from_the_top_down():
    deck = Presentation()
    titled(deck)
    point = '<pt modelId="{0}"><t><a:p><a:r><a:t>{0}</a:t></a:r></a:p></t></pt>'.format
    diagram = (
        f'<dataModel xmlns="http://schemas.openxmlformats.org/drawingml/2006/diagram" {NAMESPACES}>'
        f'{point("Opco")}{point("Holdco")}<cxn srcId="Holdco" destId="Opco"/></dataModel>'
    )
    frame = f'<p:graphicFrame {NAMESPACES}><relIds r:dm="diagramData"/></p:graphicFrame></p:spTree>'
    data = with_part(edited(saved(deck), SLIDE, "</p:spTree>", frame), SLIDE, "diagramData", "ppt/d.xml", diagram)
    assert texts(read_slides(data)) == ["Results", "Holdco", "Opco"]


def test_slide_that_is_only_a_picture_is_reported():
    deck, picture = Presentation(), io.BytesIO()
    titled(deck)
    Image.new("L", (4, 4)).save(picture, "PNG")
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(picture, *BOX)
    assert [unread.place for unread in read_slides(saved(deck)).unread] == ["slide 2"]
