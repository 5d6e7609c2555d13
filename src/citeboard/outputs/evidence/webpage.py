"""An evidence map as one HTML file. Its briefing needs no script, as mail programs and previews run none."""

import base64
import hashlib
from datetime import datetime
from pathlib import Path

import msgspec

from citeboard.outputs.evidence.briefing import Briefing
from citeboard.outputs.evidence.drawing import STATIC, graph_data, script
from citeboard.outputs.evidence.records import EvidenceMap
from citeboard.outputs.wording import counted


def page(map: EvidenceMap) -> str:
    """Its content policy admits its own script and styles, by their hashes, and nothing else."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(map=map, counted=counted)
    code = script("page.js")
    styles = "".join((STATIC / name).read_text(encoding="utf-8") for name in ("graph.css", "page.css"))
    made = datetime.fromisoformat(map.made)
    return templates.get_template("page.html").render(
        briefing=Briefing(map),
        made=f"{made.day} {made:%B %Y, %H:%M} UTC",
        policy=f"default-src 'none'; script-src {_hash(code)}; style-src {_hash(styles)}; img-src data:; "
        "base-uri 'none'; form-action 'none'",
        code=code,
        styles=styles,
        data=msgspec.json.encode(graph_data(map)).decode().replace("<", "\\u003c"),
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
