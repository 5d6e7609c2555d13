"""Works the open questions, round after round, until a round brings nothing new."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from citeboard.records.runs import Effort
from citeboard.runtimes import evidence
from citeboard.runtimes.evidence import Picked
from citeboard.runtimes.step import CUT_OFF
from citeboard.runtimes.swarm import weighing
from citeboard.runtimes.swarm.desk import Desk, Returned, held
from citeboard.runtimes.swarm.state import Errand, Finding, Question, weight
from citeboard.search import terms
from citeboard.workers.examining import ExaminationReply, ExaminationRequest, Posed
from citeboard.workers.statements import tidy

MOST_ROUNDS: dict[Effort, int] = {"quick": 2, "standard": 6, "thorough": 12}
MOST_TRIES = 2
SMALL_ROOM = 120_000  # characters that are cheap enough to show whole in every round
_JOB_CHARACTERS = 80_000
_QUESTION_CHARACTERS = 12_000
_TERM_CHARACTERS = 5000
_MOST_RAISED = 6  # by one reply
_CROSS_EXAMINATION = (
    "Cross-examine the board (pass {}). Go through the passages again, against the task, the checklist and the "
    "findings. Report only a point that matters and that no finding has, or a finding that is wrong. If there is "
    "none, as is usual, dismiss this question."
)


def hand_out(desk: Desk) -> None:
    state = desk.state
    if state.stopped or state.rounds >= MOST_ROUNDS[state.effort] + state.heeded:
        return
    sees_all = bool(state.core) and (state.rounds == 0 or state.effort == "thorough" or _is_small(desk))
    if state.rounds and state.findings and not state.is_exhausted and _deserves_cross_examination(desk):
        spans = [] if sees_all else [span for one in _weightiest(desk, ()) for span in one.spans[:2]]
        desk.open(_CROSS_EXAMINATION.format(state.rounds), "high", kind="convergence_gap", spans=spans)
    workable = [question for question in state.questions if question.tries < MOST_TRIES]
    if not any(is_pressing(desk, question) for question in workable):
        return
    # What a worker asks for after seeing the core whole must lie outside it.
    is_closed = len(state.core) == len(desk.run.scope)
    on_all = [one for one in workable if sees_all and (is_closed or not one.raised or not one.searches)]
    for start in range(0, len(on_all), state.batch):
        _assign(desk, on_all[start : start + state.batch], evidence.everything(desk.run, state.core), whole=True)
    targeted = [one for one in workable if one not in on_all and (is_pressing(desk, one) or not state.rounds)]
    for questions, picked in _batches(desk, targeted):
        _assign(desk, questions, picked, whole=False)


def take_in(desk: Desk, returned: Returned) -> None:
    state = desk.state
    if too_much := [errand for errand, result in returned if result.refusal == CUT_OFF and len(errand.about) > 1]:
        state.batch = (min(len(errand.about) for errand in too_much) + 1) // 2
    state.rounds += not too_much
    for errand, result in returned:
        given = [question for question in state.questions if question.id in errand.about]
        for question in given if errand not in too_much else ():
            question.tries += 1
        if (reply := result.reply) is None:
            continue
        news = weighing.take_in(desk, errand, result, given)
        if any(question.text.startswith(_CROSS_EXAMINATION[:20]) for question in given):
            state.is_exhausted = not any(finding.severity != "low" for finding in news)
        desk.close(_dealt_with(errand, reply), "addressed")
        for raised in reply.questions[:_MOST_RAISED]:
            desk.open(tidy(raised.text), raised.priority, result.author, searches=[raised.text])
    spent = [one for one in state.questions if not is_pressing(desk, one) and one.raised + MOST_TRIES <= state.rounds]
    desk.close([question.id for question in spent], "expired")


def is_pressing(desk: Desk, question: Question) -> bool:
    """Worth a round of its own. The bar rises as the run goes on, so that it converges."""
    is_early = desk.state.rounds < (4 if desk.state.effort == "thorough" else 2)
    return not desk.state.rounds or weight(question.priority) >= weight("medium" if is_early else "high")


def _is_small(desk: Desk) -> bool:
    return evidence.size_of(desk.run, desk.state.core) <= SMALL_ROOM


def _deserves_cross_examination(desk: Desk) -> bool:
    state = desk.state
    is_open = any(question.text.startswith(_CROSS_EXAMINATION[:20]) for question in state.questions)
    return not is_open and (
        state.effort == "thorough" or (state.effort == "standard" and bool(state.core) and _is_small(desk))
    )


def _dealt_with(errand: Errand, reply: ExaminationReply) -> list[str]:
    numbers = {*reply.dismissed, *(number for found in reply.findings for number in found.answers)}
    return [id for number, id in enumerate(errand.about, 1) if number in numbers]


def _assign(desk: Desk, questions: Sequence[Question], picked: Picked, *, whole: bool) -> None:
    state, shown = desk.state, evidence.laid_out(desk.run, picked, None)
    posed = []
    for question in questions:
        within = (
            number
            for number, span in enumerate(shown.spans, 1)
            for one in question.spans
            if span.document == one.document and span.start < one.end and one.start < span.end
        )
        posed.append(Posed(question.text, tuple(dict.fromkeys(within)), question.given))
    request = ExaminationRequest(
        task=desk.task,
        strategy=state.strategy,
        checklist=state.checklist,
        sources=shown.sources,
        whole=whole,
        questions=tuple(posed),
        findings=held(_weightiest(desk, questions), shown.spans),
        rulings=evidence.rulings_among(desk.run, shown.documents),
        directives=desk.directives,
    )
    errand = Errand(shown.spans, [question.id for question in questions], documents=shown.documents)
    desk.assign(request, errand, shown.documents)


def _weightiest(desk: Desk, questions: Sequence[Question]) -> list[Finding]:
    """As many findings as fit, starting with those that the questions are about."""
    asked = set(terms(" ".join(question.text for question in questions)))
    named = {question.mends for question in questions}
    ranked = sorted(
        desk.state.findings,
        key=lambda one: (one.number not in named, -len(asked.intersection(terms(one.topic))), -weight(one.severity)),
    )
    room, kept = desk.run.room() // 6, []
    for finding in ranked:
        if (room := room - len(finding.text)) >= 0:
            kept.append(finding)
    return sorted(kept, key=lambda finding: finding.number)


def _batches(desk: Desk, questions: Sequence[Question]) -> Iterator[tuple[list[Question], Picked]]:
    room = min(_JOB_CHARACTERS, desk.run.room() * 2 // 3)
    batch: list[Question] = []
    picked: Picked = defaultdict(set)
    for question in questions:
        needed = _evidence(desk, question, room)
        both = {id: picked.get(id, set()) | needed.get(id, set()) for id in {*picked, *needed}}
        if batch and (len(batch) == desk.state.batch or evidence.size_of_picked(desk.run, both) > room):
            yield batch, picked
            batch, both = [], needed
        batch.append(question)
        picked = both
    if batch:
        yield batch, picked


def _evidence(desk: Desk, question: Question, room: int) -> Picked:
    """Its own passages and what search finds, each with its clause, its definitions and what it refers to."""
    run = desk.run
    places = [evidence.place(run, span) for span in question.spans]
    own = min(room // 2 if question.searches else room, sum(span.end - span.start + 1500 for span in question.spans))
    picked = evidence.pick(run, places, (), own)
    each = _QUESTION_CHARACTERS if len(question.searches) == 1 else _TERM_CHARACTERS
    for search in question.searches:
        share = min(each, (room - own) // len(question.searches))
        for id, passages in evidence.search_for(run, search, question.within or run.scope, share)[0].items():
            picked[id] |= passages
    return picked
