"""What the readers of figures and dates return."""

from fractions import Fraction
from typing import Literal, NamedTuple

Kind = Literal["money", "percent", "ratio", "duration", "date", "time", "measure", "number"]
Bound = Literal["", "at least", "at most", "more than", "less than", "about"]


class Date(NamedTuple):
    """A date as far as it is written: a part that the text leaves out is 0."""

    year: int = 0
    month: int = 0
    day: int = 0
    quarter: int = 0
    half: int = 0
    fiscal: bool = False

    def covers(self, other: "Date") -> bool:
        """Whether the other date has every part that this one states: "May 2025" covers "9 May 2025"."""
        return all(not ours or ours == theirs for ours, theirs in zip(self[:5], other[:5], strict=True))


class Quantity(NamedTuple):
    start: int
    end: int
    text: str
    """As written, without the words that give its bound and its `per`."""
    kind: Kind
    value: Fraction
    """Signed and with its scale applied; the likeliest reading if there are several.

    A percent is in percent (310 bps is 3.1), a time in minutes after midnight, a date is YYYYMMDD for sorting.
    """
    unit: str = ""
    """An ISO currency code, "%", "day", "business day", "month", "kg", a time zone…"""
    precision: Fraction = Fraction(0)
    """What the last written digit is worth: 100,000 for "$2.5 million". 0 where nothing was rounded off."""
    bound: Bound = ""
    per: str = ""
    """The period or unit that it is a rate of: "year", "tonne", "share"."""
    alternative: Fraction | None = None
    """The other reading of a number such as "1.234"."""
    dates: tuple[Date, ...] = ()
    """Each reading of a date: two for "01/02/2024", day first."""
    words_value: Fraction | None = None
    """For "thirty (31) days", the 30 of the words; `value` is then that of the figures."""
    in_words: bool = False
    """Written with no figures at all."""
    ordinal: bool = False

    def times(self, factor: Fraction | int) -> "Quantity":
        return self._replace(
            value=self.value * factor,
            precision=self.precision * abs(Fraction(factor)),
            alternative=self.alternative and self.alternative * factor,
            words_value=self.words_value and self.words_value * factor,
        )

    @property
    def readings(self) -> tuple[Fraction, ...]:
        return (self.value,) if self.alternative is None else (self.value, self.alternative)

    @property
    def ambiguous(self) -> bool:
        return self.alternative is not None or len(self.dates) > 1

    @property
    def sign(self) -> int:
        return -1 if self.value < 0 else 1

    @property
    def words_disagree(self) -> bool:
        if self.words_value is None or self.words_value in self.readings:
            return False
        # Figures can only come close to "two-thirds".
        recurs = 10**12 % self.words_value.denominator != 0
        return not (recurs and abs(self.words_value - self.value) < self.precision)
