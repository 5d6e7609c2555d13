"""A stand-in for a model that gives every kind of swarm job a valid reply. It shows plumbing, never quality."""

import re

_OPENINGS = {
    "Take notes on": "notes",
    "You lead a team": "plan",
    "You are the editor": "outline",
    "You are an expert writing": "section",
    "You review a piece": "review",
    "You answer a question": "answer",
}


def kind_of(prompt):
    for opening, kind in _OPENINGS.items():
        if prompt.startswith(opening):
            return kind
    return "examine" if "\nOpen questions, for you to work now:" in prompt else "bearing"


def passages(prompt):
    return {int(number): text for number, text in re.findall(r"^\[(\d+)\] (.*)", prompt, re.MULTILINE)}


def questions(prompt):
    return {int(number): text for number, text in re.findall(r"^Q(\d+)\. (.*)", prompt, re.MULTILINE)}


def findings(prompt):
    """The text of each finding shown, by number."""
    lines = re.findall(r"^F(\d+) \(\w+, \w+\) [^:]*: (.*?)(?: \[[\d, ]+\])?$", prompt, re.MULTILINE)
    return {int(number): text for number, text in lines}


def found(text, cited, kind="fact", severity="high", topic=None, **more):
    return {"kind": kind, "topic": topic or text[:30], "text": text, "passages": cited, "severity": severity, **more}


def with_amounts(prompt):
    return {number: text for number, text in passages(prompt).items() if re.search(r"(\$|EUR |USD )\d", text)}


class ScriptedSwarm:
    """Notes and reports each passage that holds an amount. `ScriptedSwarm(plan=...)` replaces one kind of reply."""

    def __init__(self, **replies):
        self.replies = replies

    def __call__(self, prompt):
        kind = kind_of(prompt)
        reply = self.replies.get(kind, getattr(self, kind))
        return reply(prompt) if callable(reply) else reply

    @staticmethod
    def notes(prompt):
        noted = list(with_amounts(prompt).items())[:20]
        return {"notes": [{"topic": "Amount", "text": text, "passages": [number]} for number, text in noted]}

    @staticmethod
    def plan(prompt):
        asked = [{"text": "What amounts are payable?", "priority": "critical"}]
        return {"strategy": "Find the amounts.", "documents": [1], "questions": asked, "checklist": ["Gives the rent."]}

    @staticmethod
    def examine(prompt):
        fresh = {} if findings(prompt) else with_amounts(prompt)
        reported = [found(text, [number]) for number, text in list(fresh.items())[:30]]
        return {"findings": reported, "dismissed": list(questions(prompt))}

    @staticmethod
    def bearing(prompt):
        return {"found": []}

    @staticmethod
    def outline(prompt):
        names = re.search(r"Plan exactly these files: (.*)\. Reply", prompt)
        numbers = list(findings(prompt))
        sections = [
            {"heading": "Conclusion", "brief": "Sum up.", "findings": numbers[:1]},
            {"heading": "Amounts", "brief": "List them.", "columns": ["No.", "Term"], "findings": numbers},
        ]
        return {
            "files": [
                {"name": name, "title": "Review", "sections": sections}
                for name in (names[1].split(", ") if names else [""])
            ]
        }

    @staticmethod
    def section(prompt):
        lines = [
            {"style": "row", "cells": ["1", text], "findings": [number]}
            if "It is a table with" in prompt
            else {"style": "paragraph", "text": text, "findings": [number]}
            for number, text in findings(prompt).items()
        ]
        return {"lines": lines or [{"style": "paragraph", "text": "Nothing to report.", "basis": "judgement"}]}

    @staticmethod
    def review(prompt):
        return {"wrong": [], "lacking": []}

    @staticmethod
    def answer(prompt):
        claims = [{"text": text, "passages": [number]} for number, text in with_amounts(prompt).items()][:1]
        return {"state": "found" if claims else "not_found", "claims": claims}
