"""Works out expressions that use each other's results by name, in whatever order they were written."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from citeboard.text.calculation.evaluation import Outcome, evaluate
from citeboard.text.calculation.terms import Refusal
from citeboard.text.calculation.wording import HOLIDAY_CAVEAT

_NAME = re.compile(r"@\w+")
_LONGEST_CHAIN = 100


class Step(NamedTuple):
    name: str  # empty if it has none
    expression: str  # with earlier results in the place of their names
    outcome: Outcome
    earlier: tuple[str, ...]  # the names that it uses, directly or not, each after those that it uses


class Steps:
    def __init__(self, definitions: Mapping[str, Sequence[str]]) -> None:
        self._definitions = definitions
        self._open: list[str] = []
        self._done: dict[str, Step] = {}

    def named(self, name: str) -> Step:
        if name not in self._done:
            expressions = set(self._definitions.get(name, ()))
            if not expressions:
                raise Refusal(f"{name} is not defined in this reply. Write {{{{ {name} = … }}}} in it.")
            if len(expressions) > 1:
                raise Refusal(f"{name} has two definitions. Keep one, and elsewhere write only {{{{ {name} }}}}.")
            if name in self._open:
                raise Refusal(f"{name} is defined by way of itself.")
            if len(self._open) >= _LONGEST_CHAIN:
                raise Refusal(f"It rests on a chain of more than {_LONGEST_CHAIN} named steps. Join some of them.")
            self._open.append(name)
            try:
                self._done[name] = self._evaluated(expressions.pop())._replace(name=name)
            finally:
                self._open.pop()
        return self._done[name]

    def unnamed(self, expression: str) -> Step:
        return self.named(expression.lower()) if _NAME.fullmatch(expression) else self._evaluated(expression)

    def _evaluated(self, expression: str) -> Step:
        used = [self.named(name.lower()) for name in _NAME.findall(expression)]
        outcome = evaluate(expression, lambda name: self.named(name).outcome)
        earlier = dict.fromkeys(name for step in used for name in (*step.earlier, step.name))
        return Step("", _NAME.sub(self._result, expression), outcome, tuple(earlier))

    def _result(self, name: re.Match[str]) -> str:
        words = self.named(name[0].lower()).outcome.words.removesuffix(HOLIDAY_CAVEAT)
        return f"({words})" if words.startswith(("-", "about ")) else words
