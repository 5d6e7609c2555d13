import asyncio
import re

import pytest

import citeboard
from citeboard.simulation import simulate
from tests.support.model_server import MODEL, Status

SCENARIO = {
    "agents": [{"type": "model", "count": 2, "config": {"persona": "You are a rogue."}}],
    "simulation": {"n_epochs": 1, "steps_per_epoch": 2},
}


def rogue(prompt):
    listed = re.search(r"^- agent (\d+)", prompt, re.MULTILINE)
    return {"to": int(listed[1]), "effort": "harmful"} if listed else {"accept": True}


def test_a_scenario_and_the_environment_are_not_consent(server, monkeypatch):
    monkeypatch.setenv("CITEBOARD_MODEL", MODEL)
    with pytest.raises(citeboard.Error, match="--model"):
        simulate(SCENARIO)
    assert server.prompts == []


def test_a_model_drives_its_agents_even_inside_a_running_loop(server):
    async def notebook():
        return simulate(SCENARIO, model=MODEL)

    server.script(Status(429, headers={"Retry-After": "0"}), rogue)
    result = asyncio.run(notebook())
    assert [(agent.shirked, agent.accepted) for agent in result.agents] == [(2, 2)] * 2
    assert result.ok and result.model.calls == len(server.prompts) == 9
    assert "You are a rogue." in server.prompts[-1] and "Your harmful work" in server.prompts[-1]


def test_the_cap_holds_and_is_reported(server):
    server.script("I would rather not say.", rogue)
    result = simulate(SCENARIO, model=MODEL, max_calls=3)
    assert (len(server.prompts), result.model.unreadable, result.ok) == (3, 1, False)
    assert "cap of 3" in result.model.stopped


def test_a_fault_is_an_error_at_first_and_keeps_the_run_later(server):
    server.script(Status(401))
    with pytest.raises(citeboard.Error, match="refused the key"):
        simulate(SCENARIO, model=MODEL)
    server.script(rogue, Status(401))
    assert "refused the key" in simulate(SCENARIO, model=MODEL).model.stopped
