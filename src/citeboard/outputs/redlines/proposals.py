"""The marks that a comparison's findings, or an answer's edits, ask for."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from citeboard.checks.comparison.excerpts import clipped
from citeboard.outputs import wording
from citeboard.outputs.redlines.marks import Change, Mark, in_words
from citeboard.outputs.redlines.restoring import Restorer
from citeboard.records.content import Content, Kind
from citeboard.records.results import Citation, Claim, Finding
from citeboard.text.quotes import Found, locate
from citeboard.workers.rewording import Rewording, rewordings_in

_LONGEST_QUOTE, _MOST_QUOTES = 700, 3
_TITLES = {"changed": "Changed", "omitted": "Omitted", "added": "Not in the baseline", "review": "To review"}


class Proposals:
    """For one version of one document. `notes` tells of the changes that became comments."""

    def __init__(self, name: str, version: int, content: Content) -> None:
        self._name, self._version, self._text = name, version, content.text
        first = next((one for one in content.blocks if one.kind is not Kind.FURNITURE), content.blocks[0])
        self.top = first.start, first.end
        self.notes: list[str] = []

    def of_findings(self, findings: Sequence[Finding], restorer: Restorer | None) -> list[Mark]:
        """Changed terms come first, so that theirs is the change made where two overlap."""
        deviations = (finding for finding in findings if finding.kind in _TITLES)
        return [self._of_finding(one, restorer) for one in sorted(deviations, key=lambda one: one.kind != "changed")]

    def of_claims(self, claims: Sequence[Claim]) -> list[Mark]:
        return [self._of_claim(claim) for claim in claims]

    def _of_finding(self, finding: Finding, restorer: Restorer | None) -> Mark:
        own, title = list(filter(self._is_current, finding.citations)), f"{_TITLES[finding.kind]}: {finding.topic}"
        baseline = [citation for citation in finding.citations if citation.document != self._name]
        comment = [finding.message, *_quoted("Baseline", baseline), *wording.marks(finding)]
        proposed, place = rewordings_in(finding.facts), (own[0].start, own[0].end) if own else self.top
        changes = [change for one in proposed if (change := self._placed(one, own))]
        if restorer and not finding.stale:
            changes = restorer.changes(finding)
        if finding.stale:
            obstacle = "its text has changed since the comparison"
        elif finding.decision and finding.decision.verdict == "correct":
            obstacle = "the finding has been corrected"
        else:
            obstacle = "its words were not found in the draft" if len(changes) < len(proposed) else ""
        if (proposed or changes) and obstacle:
            self.notes.append(f"“{finding.topic}” is given as a comment and is not tracked, because {obstacle}.")
            comment += [f"Not marked, because {obstacle}.", *(in_words(one.old, one.new) for one in proposed)]
            changes = []
        return Mark(*(changes[0][:2] if changes else place), title, tuple(comment), tuple(changes))

    def _placed(self, rewording: Rewording, cited: Sequence[Citation]) -> Change | None:
        words = rewording.old or rewording.after
        starts = list(_occurrences(words, self._text))
        near = [at for at in starts if any(at < one.end and one.start < at + len(words) for one in cited)]
        if not (near or len(starts) == 1):
            return None
        start = (near or starts)[0]
        return Change(start, start + len(words), rewording.new, paragraph=not rewording.old)

    def _of_claim(self, claim: Claim) -> Mark:
        old, new = (*claim.cells, "", "")[:2]
        cited = next(filter(self._is_current, claim.citations[:1]), None)
        comment = (claim.text, *_quoted("Source", claim.citations[1:]), *wording.marks(claim))
        start, end = (cited.start, cited.end) if cited else self.top
        found = locate(old, cited.quote) if cited and old.strip() else None
        if isinstance(found, Found):
            start, end = start + found.start, start + found.end
        elif cited and old.strip() and cited.quote.count(old) == 1:  # punctuation, or part of a word
            start += cited.quote.index(old)
            end, found = start + len(old), Found(0, 0, exact=True)
        if old.split() == new.split():
            return Mark(start, end, "", comment)
        if cited is None or claim.stale:
            obstacle = "the text that it cites is not in this version"
        elif claim.decision and claim.decision.verdict == "correct":
            obstacle = "it has been corrected"
        elif old.strip() and not isinstance(found, Found):
            obstacle = "its words were not found in the cited text"
        else:
            return Mark(start, end, "", comment, (Change(start, end, new, paragraph=not old.strip()),))
        self.notes.append(
            f"“{clipped(claim.text or new)}” is given as a comment and is not tracked, because {obstacle}."
        )
        return Mark(start, end, "", (*comment, f"Not marked, because {obstacle}.", in_words(old, new)))

    def _is_current(self, citation: Citation) -> bool:
        return (citation.document, citation.version) == (self._name, self._version)


def _occurrences(words: str, text: str) -> Iterator[int]:
    at = text.find(words) if words else -1
    while at >= 0:
        yield at
        at = text.find(words, at + 1)


def _quoted(what: str, citations: Sequence[Citation]) -> list[str]:
    return [
        f"{what} ({source}): “{clipped(' … '.join(one.quote for one in same), _LONGEST_QUOTE)}”"
        for source, same in groupby(citations[:_MOST_QUOTES], wording.source)
    ]
