"""Tells a message's own words from the earlier messages that it quotes."""

import re
from collections.abc import Sequence

_LONGEST_OPENER = 400
# In English, French, German, Spanish, Italian, Dutch and Portuguese.
_BANNER = re.compile(
    r"""
      -{2,}\s*+(?: original\ (?:message|appointment) | forwarded\ (?:message|by\ .+) | ursprüngliche\ nachricht
                 | weitergeleitete\ nachricht | message\ (?:d.origine|transféré) | mensaje\ (?:original|reenviado)
                 | messaggio\ (?:originale|inoltrato) | oorspronkelijk\ bericht | mensagem\ (?:original|encaminhada)
               )\s*+-{2,}
    | begin\ forwarded\ message:
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FROM = re.compile(r"\*?(?:from|de|von|da|van) ?:\*?\s", re.IGNORECASE)
_WHEN = re.compile(
    r"^\*?(?:sent|date|envoyé|gesendet|datum|enviad[oa](?: el| em)?|fecha|inviato|verzonden) ?:", re.I | re.M
)
_ABOUT = re.compile(r"^\*?(?:subject|objet|betreff|asunto|oggetto|onderwerp|assunto) ?:", re.I | re.M)
_WROTE = re.compile(
    r"""
      (?:On|Le|El|Il|Em)\ (?=.*\d).+\ (?:wrote|a\ écrit|escribió|ha\ scritto|escreveu)\ ?:
    | (?:Am|Op)\ (?=.*\d).+\ (?:schrieb|schreef)\ .+:
    | .+>\ (?:wrote|writes):
    """,
    re.VERBOSE,
)
_ADDRESS_OR_TIME = re.compile(r"@|\d:\d\d")


def find_history(lines: Sequence[str], marked: Sequence[bool]) -> list[bool]:
    """Which lines are quoted, given those that ">" or a blockquote marks.

    Marked quoting may be answered in between or below. Unmarked history runs to the end of the message.
    """
    lines = [" ".join(line[:_LONGEST_OPENER].split()) for line in lines]
    quoted = list(marked)
    for index, line in enumerate(lines):
        if marked[index] or not line:
            continue
        attribution = _attribution_length(lines, index)
        if not attribution and not _BANNER.fullmatch(line) and not _opens_headers(lines, index):
            continue
        end = index + (attribution or 1)
        following = next((later for later in range(end, len(lines)) if lines[later]), None)
        if following is not None and marked[following]:
            quoted[index:end] = [True] * (end - index)
        # "On 3 May the Bank wrote:" is also how people introduce a letter.
        elif not attribution or _ADDRESS_OR_TIME.search(" ".join(lines[index:end])):
            return quoted[:index] + [True] * (len(lines) - index)
    return quoted


def _attribution_length(lines: Sequence[str], index: int) -> int:
    """How many lines "On … wrote:" takes here; it is often wrapped."""
    if _WROTE.fullmatch(lines[index]):
        return 1
    is_wrapped = lines[index][:3] in ("On ", "Le ", "El ", "Il ", "Em ", "Am ", "Op ") and lines[index][-1] not in ".?!"
    return 2 if is_wrapped and _WROTE.fullmatch(" ".join(lines[index : index + 2])) else 0


def _opens_headers(lines: Sequence[str], index: int) -> bool:
    """Outlook's block. An itinerary has From, To and Date as well, but no subject and no address."""
    if not _FROM.match(lines[index]):
        return False
    block = "\n".join(lines[index : index + 12])
    when = _WHEN.search(block)
    return bool(when and (_ABOUT.search(block) or "@" in lines[index] or "sent" in when[0].lower()))
