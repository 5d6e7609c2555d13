"""JSON: the result as `--json` gives it or, for a document composed by hand, its blocks."""

import json

import msgspec

from citeboard.outputs.deliverables.model import Deliverable


def write(deliverable: Deliverable) -> bytes:
    data = msgspec.to_builtins(deliverable.result or deliverable, enc_hook=lambda model: model.model_dump(mode="json"))
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode(errors="replace")
