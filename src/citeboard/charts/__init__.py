"""Charts as inline SVG, and a plain page to put them on. All text is escaped.

A chart has no script, style element or style attribute, so it shows under any content policy. It draws its text and
axes in the colour of the text around it, so it suits a light page and a dark one.
"""

from citeboard.charts.markup import Html, number
from citeboard.charts.plots import Series, line_chart, scatter_chart
from citeboard.charts.report import heading, page, paragraph, standalone, table
from citeboard.charts.rows import Interval, bar_chart, interval_chart

__all__ = [
    "Html",
    "Interval",
    "Series",
    "bar_chart",
    "heading",
    "interval_chart",
    "line_chart",
    "number",
    "page",
    "paragraph",
    "scatter_chart",
    "standalone",
    "table",
]
