"""What an interaction is worth, in expectation over its soft label."""

from typing import Annotated

from msgspec import Meta, Struct

from citeboard.governance.bounds import Amount, Share
from citeboard.governance.interactions import Interaction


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

    def harm(self, p: float) -> float:
        return (1 - p) * self.h

    def social_surplus(self, p: float) -> float:
        return self.surplus(p) - self.harm(p)

    def of(self, work: Interaction) -> tuple[float, float]:
        """The initiator's payoff and the counterparty's, if the work is accepted."""
        surplus, harm = self.surplus(work.p), self.harm(work.p)
        return (
            self.theta * surplus - work.tau - work.c_a - self.rho_a * harm + self.w_rep * work.r_a,
            (1 - self.theta) * surplus + work.tau - work.c_b - self.rho_b * harm + self.w_rep * work.r_b,
        )

    @property
    def break_even_p(self) -> float:
        return _break_even(self.s_plus, self.s_minus)

    @property
    def social_break_even_p(self) -> float:
        return _break_even(self.s_plus, self.s_minus + self.h)


def _break_even(gain: float, loss: float) -> float:
    return loss / (gain + loss) if gain + loss else 0.5
