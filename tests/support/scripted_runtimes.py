"""A stand-in for a model that gives every job of every runtime a valid reply. It shows plumbing, never quality."""

import json
import re

from tests.support import scripted_swarm
from tests.support.scripted_swarm import ScriptedSwarm, passages, with_amounts

_MARKS = {
    "You are the control unit": "control",
    "You choose the experts": "experts",
    "You are the cleaner": "cleaner",
    "You are the planner": "planner",
    "You are the critic": "critic",
    "You are the conflict resolver": "resolver",
    "You are the team's expert": "expert",
    "You have one vote": "vote",
    "You are one of several contributors": "contributor",
    "You are the integrator": "integrator",
    '{"edits": [': "revision",
    '{"working": ': "draft",
}


def kind_of(prompt):
    return next((kind for mark, kind in _MARKS.items() if mark in prompt), None) or scripted_swarm.kind_of(prompt)


def entries(prompt, kind=r"\w+"):
    """The text of each entry shown, by number."""
    lines = re.findall(rf"^F(\d+) \({kind}\b[^)]*\) [^:]*: (.*) [\[(][^\[(]*$", prompt, re.MULTILINE)
    return {int(number): text for number, text in lines}


def cite(prompt, words):
    return [next(number for number, text in passages(prompt).items() if words in text)]


def drafted(*lines, state="found", name="", gaps=(), **file):
    return {"state": state, "files": [{"name": name, "lines": list(lines), **file}], "gaps": list(gaps)}


def _statements(prompt):
    if prompt.startswith("There are no documents"):
        return [{"text": "42"}]
    return [{"text": text, "passages": [number]} for number, text in with_amounts(prompt).items()][:3]


class Scripted(ScriptedSwarm):
    """Reports the passages that hold an amount. `Scripted(critic=...)` replaces one kind of reply."""

    def __call__(self, prompt):
        kind = kind_of(prompt)
        reply = self.replies.get(kind, getattr(self, kind))
        return reply(prompt) if callable(reply) else reply

    @staticmethod
    def draft(prompt):
        shown = entries(prompt)
        lines = [
            line | {"findings": [number for number, text in shown.items() if text == line["text"]]}
            for line in _statements(prompt)
        ]
        names = re.search(r"^Files to deliver: (.*)", prompt, re.MULTILINE)
        files = [{"name": name, "lines": lines} for name in (names[1].split(", ") if names else [""])]
        return {"state": "found" if lines else "not_found", "files": files}

    integrator = draft

    @staticmethod
    def expert(prompt):
        return {"points": [{"topic": f"Amount {place}"} | one for place, one in enumerate(_statements(prompt))]}

    contributor = expert

    @staticmethod
    def vote(prompt):
        return {"points": [{"topic": "Answer"} | one for one in _statements(prompt)[:1]]}

    @staticmethod
    def experts(prompt):
        names = "lease lawyer", "accountant", "surveyor", "banker"
        return {"experts": [{"name": name, "ability": f"Reads as a {name} does."} for name in names]}

    @staticmethod
    def planner(prompt):
        return {"points": [{"topic": "Plan", "text": "Find the amounts.", "basis": "judgement"}]}

    @staticmethod
    def control(prompt):
        return {"reason": "Leave it to the table.", "next": []}

    @staticmethod
    def critic(prompt):
        return {"points": []}

    resolver = critic

    @staticmethod
    def cleaner(prompt):
        return {"replaces": [], "topic": "", "text": ""}

    @staticmethod
    def revision(prompt):
        return {"edits": []}


class Agent:
    """Answers a run's jobs through the agent door, and keeps the prompts and the reasons for sending a reply back."""

    def __init__(self, board):
        self.board, self.prompts, self.returned = board, [], []

    def ask(self, runtime, task, options=None, **replies):
        return self.work(self.board.ask(task, model="agent", runtime=runtime, **options or {}).run, **replies)

    def work(self, run, **replies):
        script = Scripted(**replies)
        while job := self.board.next_job(run).job:
            self.answer(job, script)
        return self.board.show(run)

    def answer(self, job, script):
        self.prompts.append(job.prompt)
        reply = json.dumps(script(job.prompt))
        for _ in range(3):
            if (submitted := self.board.submit_job(job.grant, reply)).accepted:
                return
            self.returned += submitted.reasons
        raise AssertionError(submitted.reasons)

    @property
    def kinds(self):
        return list(map(kind_of, self.prompts))

    def of_kind(self, kind):
        return [prompt for prompt in self.prompts if kind_of(prompt) == kind]
