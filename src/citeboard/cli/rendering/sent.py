"""The log of what went to whom: a few lines for each run and worker, however many calls there were."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from citeboard.cli.rendering.page import Page, Part, draw
from citeboard.outputs.wording import counted
from citeboard.records.sent import Sent, SentCall
from citeboard.workers import outbound

_MOST_NAMES = 4
_MOST_NAMES_IN_DETAIL = 30
_MOST_FINDINGS = 5
_MOST_CALLS = 30  # more are summed by kind of job
_REASONS = {outbound.LOCAL_ONLY: "local-only", outbound.SENSITIVE: "sensitive"}


@draw.register
def _sent(log: Sent, page: Page) -> None:
    for calls in _grouped(log.calls, lambda call: (call.run, call.worker, call.destination)):
        _worker(calls, page, in_detail=log.run is not None)
        page.gap()
    if log.calls:
        hint = "--json lists every call." if log.run else "`citeboard sent RUN` has more, and --json lists every call."
        page.line((hint, "dim"))
    else:
        nothing = f"Run {log.run} has sent nothing" if log.run else "No run has sent anything"
        page.line(f"{nothing} to a model or an agent.")
    if not log.run:
        page.line(("Only jobs are logged. What an agent read through the other MCP tools is not.", "dim"))


def _worker(calls: Sequence[SentCall], page: Page, *, in_detail: bool) -> None:
    first, made = calls[0], [call for call in calls if call.state != "withheld"]
    where = "" if first.destination == outbound.AGENT else f" at {first.destination}"
    where += "" if outbound.leaves_machine(first.destination) else " (this machine)"
    when = f"{first.at[:10]} {first.at[11:16]} UTC"
    page.line((first.run, "bold"), "  ", (when, "dim"), "  ", (first.worker or "(purged)", "cyan"), where)
    if made:
        tokens, cost = _spending(made)
        page.line(f"{counted(len(made), 'call')}: {_states(made)} · tokens {tokens} · {cost}", indent=2)
        if any(call.documents for call in made):
            page.line(("Text of: ", "dim"), _names(made, _MOST_NAMES_IN_DETAIL if in_detail else _MOST_NAMES), indent=2)
    notable = _grouped(
        [call for call in calls if call.found or call.reason], lambda call: (call.reason, *call.documents)
    )
    for alike in notable if in_detail else notable[:_MOST_FINDINGS]:
        page.line(_finding(alike), indent=2)
    if not in_detail and len(notable) > _MOST_FINDINGS:
        page.line((f"and {len(notable) - _MOST_FINDINGS:,} more like these", "yellow"), indent=2)
    if in_detail and made:
        page.gap()
        _detail(made, page)


def _detail(calls: Sequence[SentCall], page: Page) -> None:
    if len(calls) > _MOST_CALLS:
        kinds = _grouped(calls, lambda call: call.job)
        rows = [[alike[0].job or "", _states(alike), *_spending(alike)] for alike in kinds]
        page.grid(rows, ["Job", "Calls", "Tokens", "Cost"], indent=2)
        return
    rows = [
        [
            str(call.id),
            call.at[11:19],
            call.job or "",
            _words(call.state),
            *_spending([call]),
            (call.receipt or "")[:12],
        ]
        for call in calls
    ]
    page.grid(rows, ["Call", "Time", "Job", "State", "Tokens", "Cost", "Receipt"], indent=2)


def _finding(calls: Sequence[SentCall]) -> Part:
    """Second tries and overlaps repeat text, so each kind is counted as in the call that had most."""
    found: Counter[str] = Counter()
    for call in calls:
        found |= Counter(call.found)
    what, names, reason = outbound.described(found), _names(calls, _MOST_NAMES), calls[0].reason
    if reason:
        why = _REASONS[reason] + (f": {what}" if what else "")
        return f"Withheld {counted(len(calls), 'job')} with text of {names} ({why})", "yellow"
    return f"Sent with text of {names}: {what}", "yellow"


def _names(calls: Sequence[SentCall], most: int) -> str:
    names = sorted({name for call in calls for name in call.documents})
    if len(names) > most + 1:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return ", ".join(names) or "no document"


def _states(calls: Sequence[SentCall]) -> str:
    return ", ".join(f"{count:,} {_words(state)}" for state, count in Counter(one.state for one in calls).most_common())


def _words(state: str) -> str:
    return state.replace("_", " ")


def _spending(calls: Sequence[SentCall]) -> tuple[str, str]:
    tokens = f"{sum(call.input_tokens for call in calls):,} in, {sum(call.output_tokens for call in calls):,} out"
    if any(call.cost_usd is None for call in calls):
        return tokens, "no known price"
    return tokens, f"${sum(call.cost_usd or 0 for call in calls):.4f}"


def _grouped(calls: Iterable[SentCall], key: Callable[[SentCall], Hashable]) -> list[list[SentCall]]:
    groups = defaultdict(list)
    for call in calls:
        groups[key(call)].append(call)
    return list(groups.values())
