"""Finds and reads scenarios: shipped ones by name, a user's from YAML or from a mapping."""

import difflib
import os
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import yaml

from citeboard.documents.decoding import Undecodable, decode
from citeboard.records.errors import Error
from citeboard.simulation import criteria
from citeboard.simulation.results import Listed, Scenarios
from citeboard.simulation.scenario import Scenario
from citeboard.simulation.validation import parse, refusal

Source = str | os.PathLike[str] | Mapping[str, Any]

MOST_AGENTS = 100_000
MOST_TURNS = 20_000_000
_MOST_BYTES = 1_000_000
_SHIPPED = Path(__file__).with_name("scenarios")
_GOVERNANCE_ALIASES = {"transaction_tax": "transaction_tax_rate", "reputation_decay": "reputation_decay_rate"}
_SHAPE_ALIASES = {"k_neighbors": "k", "rewire_probability": "p", "m_edges": "m", "edge_probability": "edge_probability"}


def scenarios() -> Scenarios:
    """The scenarios that come with Citeboard."""
    files = sorted(_SHIPPED.glob("*.yaml"))
    return Scenarios(
        scenarios=[Listed(name=file.stem, description=read_yaml(file)["description"], file=str(file)) for file in files]
    )


def load(source: Source, *, seed: int | None = None, epochs: int | None = None, steps: int | None = None) -> Scenario:
    data = read(source)
    for key, value in {"seed": seed, "n_epochs": epochs, "steps_per_epoch": steps}.items():
        if value is not None:
            data = with_value(data, f"simulation.{key}", value)
    scenario = parse(data, Scenario)
    if not 2 <= scenario.population <= MOST_AGENTS:
        raise Error(
            f"The counts under agents add up to {scenario.population:,}. Give from 2 to {MOST_AGENTS:,} agents."
        )
    if scenario.turns > MOST_TURNS:
        raise Error(f"That is {scenario.turns:,} turns, and the most is {MOST_TURNS:,}. Use fewer agents or epochs.")
    if scenario.network and scenario.network.edges and scenario.network.topology != "custom":
        raise Error("network.edges is only for a custom network. Set network.topology to custom.")
    criteria.validate(scenario.success_criteria)
    return scenario


def read(source: Source, folder: Path = Path()) -> dict[str, Any]:
    """A scenario's data, with each key under its main name. A file goes before a shipped scenario of its name."""
    if isinstance(source, Mapping):
        return _without_aliases(dict(source))
    file, shipped = folder / source, {file.stem: file for file in _SHIPPED.glob("*.yaml")}
    if not os.path.isfile(file):  # noqa: PTH113 (this one does not raise on a name that no file could have)
        name = os.fspath(source).replace("-", "_")
        if name not in shipped:
            nearest = difflib.get_close_matches(name, shipped, 1)
            remedy = (
                f"Did you mean “{nearest[0]}”?" if nearest else "`citeboard simulate --list` names the shipped ones."
            )
            raise Error(f"There is no scenario or file “{source}”. {remedy}")
        file = shipped[name]
    return _without_aliases({"scenario_id": file.stem} | read_yaml(file))


def read_yaml(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as opened:
            data = opened.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise Error(f"{file} is over {_MOST_BYTES:,} bytes. Give a smaller YAML file.")
        found = yaml.load(decode(data), _Loader) if data else None
    except OSError as failure:
        raise Error(f"{file} cannot be read ({failure.strerror}). Check its name.") from failure
    except yaml.MarkedYAMLError as failure:
        line = failure.problem_mark.line + 1 if failure.problem_mark else 1
        raise Error(f"{file} is not valid YAML at line {line}: {failure.problem}. Mend it there.") from failure
    except (yaml.YAMLError, Undecodable, RecursionError, ValueError) as failure:
        raise Error(f"{file} cannot be read as YAML. Save it as plain text.") from failure
    if not isinstance(found, dict):
        raise refusal(str(file), found, "keys with their values")
    return found


def with_value(data: Any, path: str, value: object) -> Any:
    """A copy with one value set, by a path such as `governance.audit_enabled` or `agents.0.count`."""
    key, _, rest = path.partition(".")
    if isinstance(data, list):
        if not key.isdecimal() or int(key) >= len(data):
            raise Error(f"There is no item “{key}” in a list of {len(data)}. Number them from 0.")
        changed = with_value(data[int(key)], rest, value) if rest else value
        return [*data[: int(key)], changed, *data[int(key) + 1 :]]
    if not isinstance(data := {} if data is None else data, Mapping):
        raise Error(f"“{key}” cannot be set inside {data!r}. Give keys with their values there.")
    return {**data, key: with_value(data.get(key), rest, value) if rest else value}


def _without_aliases(data: dict[str, Any]) -> dict[str, Any]:
    if isinstance(governance := data.get("governance"), Mapping):
        data["governance"] = _renamed(list(governance.items()), _GOVERNANCE_ALIASES, "governance")
    if isinstance(network := data.get("network"), Mapping) and isinstance(
        shape := network.get("params") or {}, Mapping
    ):
        given = [*shape.items(), *((key, value) for key, value in network.items() if key in _SHAPE_ALIASES)]
        others = {key: value for key, value in network.items() if key not in _SHAPE_ALIASES}
        data["network"] = others | {"params": _renamed(given, _SHAPE_ALIASES, "network.params")}
    return data


def _renamed(given: list[tuple[str, Any]], aliases: dict[str, str], where: str) -> dict[str, Any]:
    section: dict[str, Any] = {}
    for key, value in given:
        name = aliases.get(key, key)
        if name in section and section[name] != value:
            raise Error(f"{where}.{name} is given twice, with different values. Keep one.")
        section[name] = value
    return section


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, where YAML readers let the last win in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"“{key.value}” is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)
