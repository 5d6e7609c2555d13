"""Keeps a reply under the stated number of tokens, and says what that left out."""

import json
from collections.abc import Iterator
from typing import Any

from citeboard.board.blackboards.replies import Page, Reply

MOST_TOKENS = 8000
MOST_BYTES = 3 * MOST_TOKENS  # English takes about four bytes a token, and JSON with figures and ids about three
_ROOM = MOST_BYTES - 300  # leaves some for saying what was cut
_SHORTEST_CUT = 200


def written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fitted(reply: Reply) -> Reply:
    """A page ends early and says where the next starts. If that is not enough, the longest values are cut."""
    reply = dict(reply)
    for key, page in list(reply.items()):
        if isinstance(page, Page):
            room, kept = _ROOM - _size(reply | {key: []}), 0
            while kept < len(page) and (room := room - _size(page[kept]) - 1) >= 0:
                kept += 1
            reply[key] = page[: max(kept, 1)]
            reply["total"] = page.total
            if page and (end := page.offset + len(reply[key])) < page.total:
                reply["next_offset"] = end
    if _size(reply) > _ROOM:
        reply, cut = json.loads(written(reply)), dict[str, None]()
        while (excess := _size(reply) - _ROOM) > 0:
            holder, key, name = max(_cuttable(reply, ""), key=lambda place: _size(place[0][place[1]]))
            value = holder[key]
            keep = min(len(value) - 1, max(len(value) // 2, int(len(value) * (1 - excess / _size(value)))))
            holder[key] = value[: keep - 1] + "…" if isinstance(value, str) else value[:keep]
            cut[name] = None
        reply["cut_short"] = [name[:30] for name in cut][:5]
    return reply


def _cuttable(holder: Any, name: str) -> Iterator[tuple[Any, Any, str]]:
    """Where each long text, and each list of several items, stands."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        called = key if isinstance(key, str) else name
        if isinstance(value, str | list) and len(value) > (_SHORTEST_CUT if isinstance(value, str) else 1):
            yield holder, key, called
        elif isinstance(value, dict | list):
            yield from _cuttable(value, called)


def _size(value: object) -> int:
    return len(written(value).encode(errors="replace"))
