"""How findings put figures and words."""

from fractions import Fraction

from citeboard.text.quantities import Quantity

MOST_CITATIONS = 6
_MOST_DECIMALS = 6


def written(figure: Quantity) -> str:
    """The figure's own words, with any unit that it takes from its column."""
    words = " ".join(figure.text.split())
    if figure.unit and not words.strip("0123456789.,()- "):
        words = f"{figure.unit} {words}" if figure.kind == "money" else f"{words} {figure.unit}".replace(" %", "%")
    return f"{words} per {figure.per}" if figure.per else words


def like(value: Fraction, model: Quantity) -> str:
    """A computed value, in full, in the unit of a stated one and to as many decimals."""
    places = next((n for n in range(_MOST_DECIMALS) if (model.precision * 10**n).denominator == 1), _MOST_DECIMALS)
    if model.kind in ("percent", "money") and (value * 10**places).denominator != 1:
        places = max(places, 1 if model.kind == "percent" else 2)
    whole, rest = divmod(round(abs(value) * 10**places), 10**places)
    digits = f"{'-' if value < 0 else ''}{whole:,}" + (f".{rest:0{places}}" if places else "")
    if model.kind == "money":
        return f"{model.unit} {digits}"
    unit = f"{model.unit}s" if model.kind == "duration" and value != 1 else model.unit
    return f"{digits} {unit}".replace(" %", "%").strip()


def clipped(words: str, length: int = 60) -> str:
    words = " ".join(words.split()).strip("*_#|:;,. ")
    return words if len(words) <= length else words[:length].rsplit(" ", 1)[0].rstrip(",;:") + "…"
