"""Brings two terms to one unit, or says why they have none in common."""

from citeboard.text.calculation.terms import PRODUCT, Refusal, Term, plain
from citeboard.text.quantities.units import in_base_unit


def in_one_unit(a: Term, b: Term) -> tuple[Term, Term]:
    """The two in one unit, to be added or compared."""
    refuse_missing_scale(a, b)
    refuse_missing_scale(b, a)
    if a.kind != b.kind:
        a, b = (_as_kind_of(a, b), b) if a.kind == "number" else (a, _as_kind_of(b, a))
    if a.per and b.per and a.per != b.per and not (a.is_per_doubtful or b.is_per_doubtful):
        raise Refusal(f"One figure is per {a.per} and the other per {b.per}. Multiply each out to one basis first.")
    a, b = (
        one if one.per else one._replace(per=other.per, also_per=other.also_per, is_per_doubtful=other.is_per_doubtful)
        for one, other in ((a, b), (b, a))
    )
    if a.kind == "percent":
        unit = a.unit if a.unit == b.unit else "%" if "%" in (a.unit, b.unit) else "bps"
        return a._replace(unit=unit), b._replace(unit=unit)
    unit = min(a.unit, b.unit, key=lambda unit: in_base_unit(unit)[1])
    return converted(a, unit), converted(b, unit)


def _as_kind_of(number: Term, other: Term) -> Term:
    if number.kind != "number" or other.kind == "date":
        advice = " For a rise of 5%, multiply by (1 + 5%)." if {number.kind, other.kind} == {"money", "percent"} else ""
        raise Refusal(f"{described(other)} and {described(number)} are different kinds of thing.{advice}")
    if other.kind == "percent" and number.written and abs(number.value) not in (0, 1):
        raise Refusal(f"Give “{number.written}” its % sign; or, for a rise of 5%, multiply by (1 + 5%).")
    if other.kind == "percent" and abs(number.value) > 1 and (number.times > 1 or not number.is_share):
        raise Refusal("Only a share goes with a percentage. Leave out any * 100; for a rise, multiply by (1 + 5%).")
    return number._replace(kind=other.kind, unit=other.unit)


def converted(term: Term, unit: str) -> Term:
    (base, size), (target_base, target_size) = in_base_unit(term.unit), in_base_unit(unit)
    if base != target_base:
        if term.kind == "money":
            advice = f"Convert with a rate from the documents, written as “{unit} 1.10 per {term.unit}”."
        elif {base, target_base} == {"day", "month"}:
            advice = "Months and years differ in length: write the day count in plain numbers, such as 90 / 360."
        else:
            advice = "Use figures in one unit."
        raise Refusal(f"{described(term)} does not convert exactly to “{unit}”. {advice}")
    if size == target_size:
        return term
    factor = size / target_size
    step = f"*{plain(factor)}" if factor > 1 else f"/{plain(1 / factor)}"
    formula = term.within(PRODUCT) + step
    divided_by = term.divided_by | {1 / factor}
    return term._replace(value=term.value * factor, unit=unit, formula=formula, binding=PRODUCT, divided_by=divided_by)


def refuse_missing_scale(bare: Term, other: Term) -> None:
    """A table's "3.1" beside "$4.2 million" is probably in millions too."""
    if bare.kind == "number" and not bare.scale and other.scale > 1 and 0 < abs(bare.value) < other.scale:
        raise Refusal("It mixes bare and scaled figures. Give each its currency and scale, or write all in full.")


def described(term: Term) -> str:
    return f"“{term.written}”" if term.written else f"“… {term.unit or term.kind}”"
