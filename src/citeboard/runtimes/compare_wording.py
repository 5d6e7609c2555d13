"""From a model's edits to the exact words of the draft that a finding says to strike."""

from collections.abc import Sequence

from msgspec.structs import replace

from citeboard.documents.passages import fold, passages_in, words_start
from citeboard.records.content import Content
from citeboard.records.documents import Span
from citeboard.records.findings import Spotted
from citeboard.workers.rewording import Edit, Rewording, as_facts, place_of, rewordings_in

_ANCHOR_WORDS = 6


def with_wording(finding: Spotted, edits: Sequence[Edit], draft: Content, spans: Sequence[Span]) -> Spotted:
    """All of the edits or none, since half a change may be worse than none. `spans` are the job's passages."""
    placed = [_rewording(edit, draft, spans[edit.passage - 1], finding) for edit in edits]
    if None in placed:
        return finding
    return replace(finding, facts=finding.facts | as_facts([one for one in placed if one and one.old != one.new]))


def without_wording(finding: Spotted) -> Spotted:
    own = as_facts(rewordings_in(finding.facts))
    return replace(finding, facts={name: fact for name, fact in finding.facts.items() if name not in own})


def _rewording(edit: Edit, draft: Content, span: Span, finding: Spotted) -> Rewording | None:
    passage = draft.passages[passages_in(draft, span.start, span.end)[0]]
    text, new = draft.text[words_start(draft, passage) : span.end], edit.new.strip()
    if not edit.old.strip():
        words = text.split(" ")
        endings = (" ".join(words[-count:]) for count in range(_ANCHOR_WORDS, len(words) + _ANCHOR_WORDS))
        after = next((one for one in (*endings, draft.text[span.start : span.end]) if draft.text.count(one) == 1), "")
        return Rewording("", new, after) if new and after else None
    if (place := place_of(edit.old, text)) is None:
        return None
    old, new = text[slice(*place)], fold(new)
    cited = (draft.text[one.start : one.end] for one in finding.citations if one.document == span.document)
    if sum(words.count(old) for words in cited) == 1 and old in text:
        return Rewording(old, new)
    return Rewording(text, text[: place[0]] + new + text[place[1] :])  # the whole passage tells the places apart
