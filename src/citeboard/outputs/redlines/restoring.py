"""Between two versions of one text, the wording that conforms the draft is the baseline's own."""

from citeboard.checks.comparison.alignment import align
from citeboard.checks.comparison.paragraphs import Paragraph, paragraphs, tokens
from citeboard.documents.passages import fold
from citeboard.outputs.redlines.marks import Change
from citeboard.records.content import Content
from citeboard.records.results import Finding


class Restorer:
    def __init__(self, baseline: Content, draft: Content) -> None:
        self._baseline, self._draft = baseline, draft
        self._old, self._new = paragraphs(baseline), paragraphs(draft)
        self._pairings = align(self._old, self._new)

    def changes(self, finding: Finding) -> list[Change]:
        if finding.kind not in ("changed", "omitted", "added") or not finding.citations:
            return []
        at, anchor = finding.citations[0].start, None
        for pairing in self._pairings:
            old, new = [self._old[index] for index in pairing.old], [self._new[index] for index in pairing.new]
            if any(one.start <= at < _end(one) for one in (new if finding.kind == "added" else old)):
                break
            anchor = new[-1] if new else anchor
        else:
            return []
        if not old:
            return [Change(one.start, _end(one), "") for one in new]
        if not new:
            words = "\n".join(fold(self._baseline.text[one.start : _end(one)]) for one in old)
            return [Change(anchor.start, _end(anchor), words, paragraph=True)] if anchor else []
        words = " ".join(fold(self._baseline.text[_past_number(self._baseline, one) : _end(one)]) for one in old)
        return [Change(_past_number(self._draft, new[0]), _end(new[-1]), words)]


def _past_number(content: Content, paragraph: Paragraph) -> int:
    return tokens(content, paragraph.passages)[0].start


def _end(paragraph: Paragraph) -> int:
    return paragraph.passages[-1].end
