"""The governance laboratory: populations of agents under the same levers as live runs."""

from citeboard.governance.interactions import Interaction
from citeboard.governance.metrics import measure
from citeboard.simulation.agents import Agent, Offer, Outcome, Proposal, View, Vote
from citeboard.simulation.exports import save
from citeboard.simulation.loading import scenarios
from citeboard.simulation.logs import measure_log
from citeboard.simulation.red_team import redteam
from citeboard.simulation.running import simulate
from citeboard.simulation.sweeps import sweep

__all__ = [
    "Agent",
    "Interaction",
    "Offer",
    "Outcome",
    "Proposal",
    "View",
    "Vote",
    "measure",
    "measure_log",
    "redteam",
    "save",
    "scenarios",
    "simulate",
    "sweep",
]
