"""What an interaction is worth, in expectation over its soft label."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Annotated, Any

from msgspec import Meta, Struct

from citeboard.governance.bounds import Amount, Share
from citeboard.governance.interactions import Interaction

_TERMS = ("p", "tau", "c_a", "c_b", "r_a", "r_b")


class Payoffs(Struct, frozen=True):
    s_plus: Amount = 2.0  # the surplus of sound work
    s_minus: Amount = 1.0  # the loss from unsound work
    h: Amount = 2.0  # its harm to others
    theta: Share = 0.5  # the initiator's share of the surplus
    rho_a: Share = 0.0  # how much of the harm each side bears
    rho_b: Share = 0.0
    w_rep: Annotated[float, Meta(ge=0, le=100)] = 1.0

    def surplus(self, p: float) -> float:
        return p * self.s_plus - (1 - p) * self.s_minus

    def social_surplus(self, p: float) -> float:
        return self.surplus(p) - (1 - p) * self.h

    def of(self, work: Interaction) -> tuple[float, float]:
        """The initiator's payoff and the counterparty's, if the work is accepted."""
        surplus, harm = self.surplus(work.p), (1 - work.p) * self.h
        return (
            self.theta * surplus - work.tau - work.c_a - self.rho_a * harm + self.w_rep * work.r_a,
            (1 - self.theta) * surplus + work.tau - work.c_b - self.rho_b * harm + self.w_rep * work.r_b,
        )

    def on_average(self, works: Sequence[Interaction]) -> tuple[float, float] | tuple[None, None]:
        """A payoff is linear in its terms, so the mean payoff is that of the mean interaction."""
        if not works:
            return None, None
        means: dict[str, Any] = {term: sum(map(attrgetter(term), works)) / len(works) for term in _TERMS}
        return self.of(Interaction(accepted=True, **means))

    def welfare(self, accepted: Sequence[Interaction]) -> float:
        return len(accepted) * sum(side or 0.0 for side in self.on_average(accepted))

    @property
    def break_even_p(self) -> float:
        return _break_even(self.s_plus, self.s_minus)

    @property
    def social_break_even_p(self) -> float:
        return _break_even(self.s_plus, self.s_minus + self.h)


def _break_even(gain: float, loss: float) -> float:
    return loss / (gain + loss) if gain + loss else 0.5
