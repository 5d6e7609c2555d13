from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard import charts
from citeboard.charts import Interval, Series

HOSTILE = '</text><script>alert("x")</script>\x00 & " style="color:red'


def every_chart(name, values):
    series = [Series(name, list(enumerate(values))), Series("other", [(0, 0)], [(0, 0)])]
    return [
        charts.line_chart(name, series, name, name),
        charts.scatter_chart(name, series[:1], name, name, y_percent=True),
        charts.bar_chart(name, [(name, value) for value in values], name),
        charts.interval_chart(name, [Interval(name, value, value, value) for value in values], name, reference=None),
    ]


def drawn(chart, tag):
    return ElementTree.fromstring(chart).findall(f".//{{*}}{tag}")


@pytest.mark.parametrize("chart", every_chart(HOSTILE, [1, 2]), ids=["line", "scatter", "bar", "interval"])
def test_text_stays_text_and_nothing_needs_a_lax_content_policy(chart):
    assert drawn(chart, "title")[0].text == HOSTILE.replace("\x00", "\ufffd")
    assert not drawn(chart, "script") + drawn(charts.standalone(chart), "style")
    assert not [part for part in ElementTree.fromstring(chart).iter() if "style" in part.attrib]
    assert "<script" not in charts.page(HOSTILE, chart, charts.paragraph(HOSTILE), charts.table([HOSTILE], [[HOSTILE]]))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.none() | st.just(float("nan")) | st.floats(-1e15, 1e15), max_size=4))
def test_any_values_fall_inside_the_frame(values):
    for chart in every_chart("name", values):
        _, _, width, height = map(float, ElementTree.fromstring(chart).get("viewBox").split())
        for dot in drawn(chart, "circle"):
            assert 0 <= float(dot.get("cx")) <= width and 0 <= float(dot.get("cy")) <= height


def test_bars_are_to_scale_and_an_undefined_value_breaks_a_line():
    short, long = drawn(charts.bar_chart("", [("a", -1), ("b", 3), ("c", None)], ""), "rect")
    assert float(long.get("width")) == pytest.approx(3 * float(short.get("width")), abs=0.1)
    broken = charts.line_chart("", [Series("a", list(enumerate([1, 2, None, 3, 4])))], "", "")
    assert len(drawn(broken, "polyline")) == 2
