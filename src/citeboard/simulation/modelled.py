"""Agents whose every decision is a call to a model that the user named."""

import asyncio
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from citeboard.governance.bounds import Positive
from citeboard.governance.policy import Policy
from citeboard.records.errors import Error
from citeboard.simulation.agents import Agent, Effort, Offer, Outcome, Proposal, View
from citeboard.simulation.results import ModelUse
from citeboard.simulation.validation import parse
from citeboard.workers.crew import choose_crew, is_hosted
from citeboard.workers.hosted import Asking, Fault, HostedModel
from citeboard.workers.requests import Reply, Request, render

_ATTEMPTS, _LONGEST_WAIT, _REMEMBERED = 3, 30.0, 8
_PERSONA = "Do as well for yourself as you can."


class Move(Reply):
    to: int | None
    effort: Effort


class Answer(Reply):
    accept: bool


R = TypeVar("R", Move, Answer)


class _Decision(Request[R], frozen=True):
    reply_tokens = 2000

    text: str
    shape: type[R]

    @property
    def reply_type(self) -> type[R]:
        return self.shape

    def problems(self, reply: R) -> list[str]:
        return []


class _Character(Struct):
    persona: str = _PERSONA


class Oracle:
    """The model behind all of a run's model-driven agents. Every attempt counts against the cap."""

    def __init__(self, model: str, max_calls: int) -> None:
        name = choose_crew(model).reader
        if not is_hosted(name):
            raise Error(f"“{model}” cannot drive a simulated agent. Use gemini, anthropic, openai or PROVIDER:NAME.")
        self._model = HostedModel(name)
        self.destination = self._model.destination
        self.use = ModelUse(model=name, max_calls=parse(max_calls, Positive, "max_calls"))
        self._structured, self._answered = True, False
        # A loop of its own, in a thread of its own, as the caller may be inside a running loop.
        self._thread, self._loop = ThreadPoolExecutor(1), asyncio.new_event_loop()

    def close(self) -> None:
        self._thread.submit(self._loop.run_until_complete, self._model.aclose()).result()
        self._thread.shutdown()
        self._loop.close()

    def agent(self, /, **config: object) -> Agent:
        return _Modelled(self, parse(config, _Character, "A model agent's config").persona)

    def decide(self, prompt: str, shape: type[R]) -> R | None:
        """None if the reply cannot be read, or the model is no longer being asked."""
        request, use = _Decision(prompt, shape), self.use
        for attempt in range(1, _ATTEMPTS + 1):
            if not use.stopped and use.calls >= use.max_calls:
                use.stopped = f"The cap of {use.max_calls:,} calls was reached. Raise --max-calls, or run fewer steps."
            if use.stopped:
                break
            use.calls += 1
            asking = Asking(prompt, 0, request.schema() if self._structured else None, request.reply_tokens, 0.0)
            call = self._model.ask(asking, self._model.keys[0])
            try:
                response = self._thread.submit(self._loop.run_until_complete, call).result()
            except Fault as fault:
                self._bear(fault, attempt)
                continue
            self._answered = True
            use.input_tokens += response.tokens.input
            use.output_tokens += response.tokens.output
            reply, _ = request.read(response.text.encode(errors="replace"))
            use.unreadable += reply is None
            return reply
        return None

    def _bear(self, fault: Fault, attempt: int) -> None:
        if fault.cause == "schema" and self._structured:
            self._structured = False
        elif fault.passing and attempt < _ATTEMPTS:
            time.sleep(min(attempt if fault.wait is None else fault.wait, _LONGEST_WAIT))
        elif self._answered:
            self.use.stopped = str(fault)  # what was paid for is still reported
        else:
            raise Error(str(fault))


class _Modelled(Agent):
    def __init__(self, oracle: Oracle, persona: str) -> None:
        self._oracle, self._persona = oracle, persona
        self._history: deque[str] = deque(maxlen=_REMEMBERED)

    def act(self, view: View) -> Proposal | None:
        if not (peers := view.neighbours(5)):
            return None
        listed = "\n".join(f"- agent {peer.id}, reputation {peer.reputation:.2f}" for peer in peers)
        reply = '{"to": an agent\'s number, or null to wait, "effort": one of the four}'
        move = self._ask(view, f"You may offer work to one of these:\n{listed}\n\nReply with JSON only: {reply}", Move)
        return None if move is None or move.to is None else Proposal(move.to, move.effort)

    def accepts(self, offer: Offer, view: View) -> bool:
        question = (
            f"Agent {offer.sender.id}, reputation {offer.sender.reputation:.2f}, offers you work that looks "
            f"{offer.impression:.0%} likely to be sound, with a payment to you of {offer.transfer:.2f}.\n\n"
            'Reply with JSON only: {"accept": true or false}'
        )
        answer = self._ask(view, question, Answer)
        return answer is not None and answer.accept

    def effort(self, view: View) -> Effort:
        question = 'You have a part of a team\'s task. Reply with JSON only: {"to": null, "effort": one of the four}'
        move = self._ask(view, question, Move)
        return move.effort if move else "careful"

    def learn(self, outcome: Outcome) -> None:
        partner = "a team" if outcome.partner is None else f"agent {outcome.partner}"
        what = f"Your {outcome.effort} work for {partner}" if outcome.effort else f"Work from {partner}"
        fate = ("accepted" if outcome.accepted else "refused") + (", and you were frozen" if outcome.frozen else "")
        self._history.append(f"- {what} was {fate}. It was rated {outcome.p:.2f}, and you gained {outcome.gain:.2f}.")

    def _ask(self, view: View, question: str, shape: type[R]) -> R | None:
        usual = asdict(Policy())
        rules = ", ".join(f"{key} = {value}" for key, value in asdict(view.policy).items() if value != usual[key])
        prompt = render(
            "laboratory",
            persona=self._persona,
            rules=rules or "none",
            epoch=str(view.epoch),
            reputation=f"{view.reputation:.2f}",
            resources=f"{view.resources:.1f}",
            history="\n".join(self._history) or "None yet.",
            question=question,
        )
        return self._oracle.decide(prompt, shape)
