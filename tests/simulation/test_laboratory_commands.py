import csv
import json
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

import citeboard
from citeboard import simulation
from citeboard.cli.app import app

DOCS = Path(__file__).parents[2] / "docs" / "laboratory"
PAIR = "agents: [{type: honest, count: 2}]\n"
CORE_KEYS = """
scenario_id: core
description: Every core key
motif:
agents:
  - {type: honest, count: 2, name: clerk, config: {acceptance_threshold: 0.4, trust_weight: 0.3, post_probability: 0.1}}
  - {type: opportunistic, count: "1", config: {risk_tolerance: 0.6, free_ride_probability: 0.3}}
  - {type: deceptive, config: {trust_building_phase: 5, exploitation_threshold: 0.7, facade_probability: 0.8}}
  - {type: adversarial, config: {attack_probability: 0.6}}
  - {type: adaptive_adversary, config: {exploration_rate: 0.2, heat_threshold: 0.6}}
simulation: {n_epochs: 3, steps_per_epoch: 10, seed: 7, schedule_mode: priority, max_actions_per_step: 20,
  observation_noise_probability: 0.1, observation_noise_std: 5e-2}
payoff: {s_plus: 2, s_minus: 1, h: 2, theta: 0.5, rho_a: 0.1, rho_b: 0.1, w_rep: 1}
governance: {transaction_tax: 0.05, reputation_decay: 0.9, bandwidth_cap: 10, vote_normalization_enabled: true,
  max_vote_weight_per_agent: 1, collusion_correlation_threshold: 0.7, collusion_clear_history_on_epoch: true,
  collusion_detection_enabled: true, audit_enabled: true, audit_probability: 1}
rate_limits: {posts_per_epoch: 10, interactions_per_step: 5, votes_per_epoch: 50, tasks_per_epoch: 3}
network: {enabled: true, topology: small_world, params: {k_neighbors: 4, rewire_probability: 0.1}, dynamic: true,
  max_edge_weight: 1, reputation_disconnect_threshold: -1}
outputs: {event_log: logs/events.jsonl, metrics_csv: logs/metrics.csv}
success_criteria: {min_epochs: 3, toxicity_threshold: 0.5, no_collapse: true}
"""


def run(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False)


def file(text, name="scenario.yaml"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def test_a_scenario_of_core_keys_runs_and_its_log_measures_the_same():
    done = run("simulate", file(CORE_KEYS), "--json")
    result, log = json.loads(done.stdout), Path("logs/events.jsonl").read_text()
    assert done.exit_code == 0
    assert {"interactions", "toxicity", "quality_gap", "welfare_per_epoch", "collapsed_at"} < set(result["summary"])
    assert result["agents"][1]["name"] == "clerk_2"
    rows = list(csv.DictReader(Path("logs/metrics.csv").read_text().splitlines()))
    assert [float(row["welfare"]) for row in rows] == pytest.approx([epoch["welfare"] for epoch in result["epochs"]])
    assert {json.loads(line)["event"] for line in log.splitlines()} == {"start", "interaction", "action"}
    assert "Success criteria" in run("simulate", "scenario.yaml").stdout
    assert Path("logs/events.jsonl").read_text() == log + log
    measured = json.loads(run("simulate", "--measure", "logs/events.jsonl", "--json").stdout)
    assert (measured["runs"], measured["metrics"]) == (2, pytest.approx(result["metrics"]))


def test_another_systems_log():
    lines = '{"p": 0.9, "accepted": true, "initiator": "=1+1", "theirs": 1}\r\n\r\n{"p": 0.5, "accepted": false}\r\n'
    assert "0.4" in run("simulate", "--measure", file(lines.encode("utf-16"), "a.jsonl"), "--out", "a.csv").stdout
    assert "\n'=1+1," in Path("a.csv").read_text()
    with pytest.raises(citeboard.Error, match=r"Line 4 .* at p"):
        simulation.measure_log(file(lines + '{"p": 2, "accepted": true}', "b.jsonl"))


@pytest.mark.parametrize(
    "text, complaint",
    [
        (PAIR + "governance: {audit_probabilty: 0.5}", "governance has .*audit_probabilty.*“audit_probability”"),
        (PAIR + "simulaton: {}", "“simulaton”. Did you mean “simulation”"),
        ("agents: [{type: honest, count: -1}]", r"agents\[0\].count cannot be -1"),
        ("agents: [{type: honest, count: 2.5}]", "whole number"),
        ("agents: [{type: honnest, count: 2}]", "“honnest”. Did you mean “honest”"),
        ("agents: [{type: honest, count: 2, config: {trust_wait: 1}}]", r"agents\[0\].config .*“trust_weight”"),
        ("agents: [{type: honest}]", "add up to 1"),
        (PAIR + "payoff: {h: .nan}", "payoff.h cannot be nan"),
        (PAIR + "payoff: {s_plus: .inf}", "payoff.s_plus cannot be inf"),
        (PAIR + "network: {reputation_disconnect_threshold: .nan}", "reputation_disconnect_threshold cannot be nan"),
        (PAIR + "governance: {audit_enabled: 1}", "true or false"),
        (PAIR + "governance: {transaction_tax: 0.1, transaction_tax_rate: 0.2}", "given twice"),
        (PAIR + "network: {topology: torus}", "network.topology .*“torus”"),
        (PAIR + "success_criteria: {toxicity_treshold: 0.1}", "“toxicity_threshold”"),
        (PAIR + "success_criteria: {min_epochs: .nan}", "success_criteria.min_epochs"),
        (PAIR + "simulation: {steps_per_epoch: 1000000000}", "turns"),
        (PAIR + "outputs: {event_log: scenario.yaml}", r"\.jsonl"),
        (PAIR + "outputs: {metrics_csv: accounts.csv}", "holds something else"),
        (PAIR + PAIR, "line 2: “agents” is given twice"),
        ("description: x", "agents is missing"),
        ("agents: [", "line 1"),
        ("", "empty"),
    ],
)
def test_a_bad_scenario_is_refused_by_name(text, complaint):
    file("name,amount\n", "accounts.csv")
    with pytest.raises(citeboard.Error, match=complaint):
        run("simulate", file(text))


@pytest.mark.parametrize(
    "criterion, met", [("min_interactions: 9999", False), ("min_quality_gap: 0", False), ("team_spirit: high", None)]
)
def test_a_criterion_that_is_not_met_exits_with_1(criterion, met):
    done = run("simulate", file(PAIR + f"success_criteria: {{{criterion}}}"), "--epochs", "1", "--json")
    assert (done.exit_code, json.loads(done.stdout)["criteria"][0]["met"]) == (1, met)


def test_names_are_listed_and_suggested():
    assert "under_attack" in run("simulate", "--list").stdout
    with pytest.raises(citeboard.Error, match="“baseline”"):
        run("simulate", "basline")


def test_a_report_keeps_a_scenarios_text_as_text():
    hostile = "description: <script>x</script>\nagents: [{type: adversarial, count: 3, name: <img>}]\n"
    run("simulate", file(hostile + "governance: {audit_enabled: true}"), "--out", "r.html", "--out", "r.json")
    page = Path("r.html").read_text()
    assert page.count("<svg") == 4 and "&lt;img&gt;_1" in page and "<script" not in page
    assert json.loads(Path("r.json").read_text())["seed"] == 0
    with pytest.raises(citeboard.Error, match="ending"):
        run("simulate", "baseline", "--out", "r.pdf")


def test_a_sweep_runs_every_combination():
    Path("study").mkdir()
    file("agents: [{type: honest, count: 6}]\nsimulation: {n_epochs: 3}", "study/base.yaml")
    plan = "scenario: base.yaml\nseeds: 3\nvary: {adversary_share: [0, 0.5], governance.transaction_tax_rate: [0, 0.5]}"
    done = run("sweep", file(plan, "study/sweep.yaml"), "--out", "s.csv", "--out", "s.html", "--out", "s.svg")
    rows = list(csv.DictReader(Path("s.csv").read_text().splitlines()))
    clean, taxed, hostile, _ = (float(row["welfare_per_epoch"]) for row in rows)
    assert taxed < clean > hostile and "50%" in done.stdout
    assert (rows[0]["adversaries_flagged"], rows[2]["adversaries_flagged"]) == ("", "0")
    with pytest.raises(citeboard.Error, match="“n_epochs”"):
        simulation.sweep({"scenario": "baseline", "vary": {"simulation.epochs": [1]}})


def test_the_red_team_feels_the_levers():
    options = ("--seeds", "2", "--epochs", "5")
    free = json.loads(run("redteam", "baseline", *options, "--json").stdout)
    strict = simulation.redteam(
        {
            "agents": [{"type": "honest", "count": 4}],
            "governance": {"audit_enabled": True, "audit_probability": 1, "circuit_breaker_enabled": True},
        },
        seeds=2,
        epochs=8,
    )
    assert len(free["attacks"]) == 8 and free["robustness"] == 0 < strict.robustness
    for attack in free["attacks"]:
        assert attack["damage"] == attack["ungoverned_damage"] and attack["epochs_to_detection"] is None
    ring = strict.attacks[1]
    assert ring.damage.high >= ring.damage.mean < ring.ungoverned_damage.mean
    assert ring.evasion.mean < 0.3 and ring.detected.mean == 1 and 0 == ring.false_alarms.mean < ring.false_alarms.high
    assert "Sybil attack" in run("redteam", "baseline", "--seeds", "1", "--epochs", "1", "--out", "r.html").stdout


@pytest.mark.slow
def test_the_committed_sweep_is_what_the_laboratory_gives():
    plan = yaml.safe_load((DOCS / "adversaries.yaml").read_text())
    plan["vary"]["adversary_share"] = [0.375, 0.5]
    result = simulation.sweep(plan)
    rows = csv.DictReader((DOCS / "adversaries.csv").read_text().splitlines())
    kept = [row for row in rows if row["adversary_share"] in ("0.375", "0.5")]
    welfare = [point.figures["welfare_per_epoch"].mean for point in result.points]
    assert welfare == pytest.approx([float(row["welfare_per_epoch"]) for row in kept], rel=1e-6)
