"""What a model is shown in a comparison."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from citeboard.checks.comparison.terms import Term
from citeboard.documents.places import leans_on, passages_in
from citeboard.documents.windows import windows
from citeboard.records.documents import Document, Span
from citeboard.runtimes.step import Job
from citeboard.workers.comparing import AskedTerm, SweepRequest, TermsRequest
from citeboard.workers.sources import Sources, number_passages

# In characters, of which about four make a token.
_WINDOW, _WHOLE_BASELINE = 100_000, 24_000
_FOR_EACH_TERM, _WINDOW_DEFINITIONS, _LONGEST_SUPPORT = 3800, 4000, 900
_TERMS_IN_A_JOB, _TERMS_IN_A_SWEEP = 20, 80
_FOR_EACH_SOUGHT, _LEAST_WINDOW = 3000, 1000
_SUGGESTED, _MOST_NEEDED = 4, 20
_CHARACTERS_PER_TOKEN = 2.25  # three, with a quarter of the context left for the reply


class Lead(Struct):
    """Where to look for a term."""

    passages: list[int]  # the draft's, by index, the likeliest first
    figures: str = ""
    needed: int = _SUGGESTED  # so many are shown whatever their length


class Sent(Struct):
    """What the numbers in a job stand for."""

    terms: list[int]
    spans: list[Span]


Brief = tuple[Job, Sent]


class Briefs:
    """Each prompt fits a `context` of so many tokens, unless one term and one clause alone do not."""

    def __init__(
        self, baseline: Document, draft: Document, terms: Sequence[Term], leads: Sequence[Lead], context: int
    ) -> None:
        self._room = int(context * _CHARACTERS_PER_TOKEN)
        self._baseline, self._draft, self._terms, self._leads = baseline, draft, terms, leads

    def judging(self, numbers: Sequence[int], *, again: bool = False) -> Iterator[Brief]:
        """A draft that fits is shown whole, the first time: search can only lose against that."""
        batches, everything = _batches(numbers, _TERMS_IN_A_JOB), range(len(self._draft.content.passages))
        if not again and len(self._draft.content.text) <= _WINDOW:
            whole = [self._judging(batch, everything, whole=True) for batch in batches]
            if all(map(self._fits, whole)):
                return iter(whole)
        return (brief for batch in batches for brief in self._judging_candidates(batch))

    def sweeping(self, numbers: Sequence[int]) -> list[Brief]:
        """Every passage of the draft meets every one of these terms."""
        size = min(_WINDOW, self._room * 3 // 5)
        while not all(map(self._fits, briefs := list(self._sweeping(numbers, size)))) and size > _LEAST_WINDOW:
            size = size * 2 // 3
        return briefs

    def _judging_candidates(self, batch: list[int]) -> Iterator[Brief]:
        near = [index for number in batch for index in self._candidates(self._leads[number])]
        if self._fits(brief := self._judging(batch, near)):
            yield brief
        elif len(batch) > 1:
            for half in _batches(batch, (len(batch) + 1) // 2):
                yield from self._judging_candidates(half)
        else:
            while len(near) > 1 and not self._fits(brief):
                near.pop()
                brief = self._judging(batch, near)
            yield brief

    def _judging(self, batch: list[int], shown: Iterable[int], *, whole: bool = False) -> Brief:
        sources, spans = self._sources(shown, batch)
        request = TermsRequest(sources, self._asked(batch, spans, with_leads=True), whole)
        return Job(request, (self._baseline.id, self._draft.id)), Sent(batch, spans)

    def _sweeping(self, numbers: Sequence[int], size: int) -> Iterator[Brief]:
        content = self._draft.content
        batches = _batches(numbers, max(1, min(_TERMS_IN_A_SWEEP, self._room // _FOR_EACH_SOUGHT))) or [[]]
        for window in windows(content, size):
            supports = (passages_in(content, *span) for _, *span in leans_on(content, window.start, window.end))
            shown = [*window.passages, *self._fitting(supports, min(_WINDOW_DEFINITIONS, size // 2))]
            placed = [
                at for at, lead in enumerate(self._leads) if any(one in window.passages for one in lead.passages[:3])
            ]
            for place, batch in enumerate(batches):
                sources, spans = self._sources(shown, [*batch, *placed[: self._room // _FOR_EACH_SOUGHT]])
                request = SweepRequest(sources, self._asked(batch, spans, with_leads=False), seeks_burdens=place == 0)
                yield Job(request, (self._baseline.id, self._draft.id)), Sent(batch, spans)

    def _fits(self, brief: Brief) -> bool:
        return len(brief[0].request.prompt()) <= self._room

    def _candidates(self, lead: Lead) -> list[int]:
        """The first few with their neighbours, lead-ins and definitions; then the others, while there is room."""
        content = self._draft.content
        own = [range(index, index + 1) for index in lead.passages]
        beside = [range(index, min(index + 2, len(content.passages))) for index in lead.passages[:2]]
        leaned_on = [
            (role, passages_in(content, *span))
            for index in lead.passages[:_SUGGESTED]
            for role, *span in leans_on(content, content.passages[index].start, content.passages[index].end)[:3]
        ]
        frames = [passages for role, passages in leaned_on if role != "definition"]
        definitions = [passages for role, passages in leaned_on if role == "definition"]
        needed = min(max(lead.needed, _SUGGESTED), _MOST_NEEDED)
        first = max(needed, 8)
        return self._fitting([*own[:first], *frames, *beside, *own[first:], *definitions], _FOR_EACH_TERM, needed)

    def _fitting(self, wishes: Iterable[range], room: int, always: int = 0) -> list[int]:
        passages, chosen = self._draft.content.passages, dict[int, None]()
        for place, wish in enumerate(wishes):
            size = sum(passages[index].end - passages[index].start for index in wish if index not in chosen)
            if place < always or size <= min(room, _LONGEST_SUPPORT):
                chosen |= dict.fromkeys(wish)
                room -= size
        return list(chosen)

    def _sources(self, draft: Iterable[int], numbers: Sequence[int]) -> tuple[Sources, list[Span]]:
        content = self._baseline.content
        ours: Iterable[int] = range(len(content.passages))
        if len(content.text) > min(_WHOLE_BASELINE, self._room // 4):
            terms = [(self._terms[number].start, self._terms[number].end) for number in numbers]
            supports = [(start, end) for term in terms for _, start, end in leans_on(content, *term)[:2]]
            ours = (index for span in (*terms, *supports) for index in passages_in(content, *span))
        return number_passages([(self._draft, draft), (self._baseline, ours)], "")

    def _asked(self, numbers: Sequence[int], spans: list[Span], *, with_leads: bool) -> tuple[AskedTerm, ...]:
        numbered = {(span.document, span.start): number for number, span in enumerate(spans, 1)}
        ours, theirs, asked = self._baseline.content, self._draft.content, []
        for term, lead in ((self._terms[number], self._leads[number]) for number in numbers):
            holder = ours.passages[passages_in(ours, term.start, term.end)[0]]
            words = f"{term.label}: {term.words}" if term.label else term.words
            likely = lead.passages[:_SUGGESTED] if with_leads else []
            places = ((self._draft.id, theirs.passages[index].start) for index in likely)
            suggested = tuple(numbered[place] for place in places if place in numbered)
            asked.append(
                AskedTerm(numbered[self._baseline.id, holder.start], words, suggested, lead.figures * with_leads)
            )
        return tuple(asked)


def _batches(numbers: Sequence[int], most: int) -> list[list[int]]:
    """As few as will do, of even size."""
    count = -(-len(numbers) // most)
    return [list(numbers[len(numbers) * at // count : len(numbers) * (at + 1) // count]) for at in range(count)]
