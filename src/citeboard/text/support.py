"""Which figures, dates and names in a claim none of its sources holds."""

from collections.abc import Sequence

from citeboard.text.quantities import Quantity, find_quantities, same_value


def unsupported(claim: str, sources: Sequence[str], *, scales: Sequence[str] = ()) -> list[str]:
    held = [q for source in sources for scale in ("", *scales) for q in find_quantities(source, scale=scale)]
    return [q.text for q in find_quantities(claim) if not any(_holds(h, q) for h in held)]


def _holds(held: Quantity, stated: Quantity) -> bool:
    if stated.kind == "date":
        return any(ours.covers(theirs) for ours in stated.dates for theirs in held.dates)
    if "number" in (held.kind, stated.kind):
        return abs(held.value) == stated.value
    return bool(same_value(held._replace(value=abs(held.value)), stated))
