from statistics import fmean

import pytest

import citeboard
from citeboard.simulation import Agent, Proposal, Vote, scenarios, simulate
from citeboard.simulation.loading import read
from citeboard.simulation.summaries import collapse


def crowd(**counts):
    return [{"type": kind, "count": count} for kind, count in counts.items()]


def total(result, kind, figure):
    return sum(getattr(agent, figure) for agent in result.agents if agent.type == kind)


def test_a_dozen_scenarios_are_shipped_and_run():
    names = [one.name for one in scenarios().scenarios]
    assert len(names) == 12
    assert all(simulate(name, epochs=1, steps=3).summary.interactions for name in names)


def test_a_seed_fixes_the_result():
    first, again, other = (simulate("under_attack", seed=seed, epochs=4) for seed in (1, 1, 2))
    assert first == again and first.summary != other.summary


@pytest.mark.parametrize("mode", ["round_robin", "random", "priority"])
@pytest.mark.parametrize("cap, turns", [(None, 6), (20, 2)])
def test_every_agent_gets_its_turn(mode, cap, turns):
    schedule = {"schedule_mode": mode, "max_actions_per_step": cap}
    result = simulate({"agents": crowd(honest=60), "simulation": schedule}, epochs=2, steps=3)
    assert {agent.turns for agent in result.agents} == {turns}


def test_a_custom_agent_sees_numbers_that_do_not_give_types_away():
    seen = []

    class Watcher(Agent):
        def __init__(self, effort):
            self.chosen = effort

        def act(self, view):
            seen.append((self.id, peers := view.neighbours()))
            return Proposal(peers[0].id, self.chosen)

    scenario = {"agents": [{"type": "watcher", "config": {"effort": "hasty"}}, *crowd(honest=3, adversarial=3)]}
    results = [simulate(scenario, seed=seed, epochs=1, steps=2, agents={"watcher": Watcher}) for seed in range(8)]
    assert all(result.agents[0].shirked == 2 for result in results)
    assert len({number for number, _ in seen}) > 3
    assert seen[0][1][0].__struct_fields__ == ("id", "reputation", "resources")
    scenario["agents"][0]["config"] = {"effort": "lazy"}
    with pytest.raises(citeboard.Error, match=r"watcher_1 moved .*lazy"):
        simulate(scenario, agents={"watcher": Watcher})


def test_quality_is_drawn_before_acceptance():
    def labels(answer):
        class Fixed(Agent):
            def act(self, view):
                return Proposal(1 - self.id)

            def accepts(self, offer, view):
                return answer

        return simulate({"agents": crowd(fixed=2)}, epochs=1, steps=1, agents={"fixed": Fixed})

    taken, refused = labels(True), labels(False)
    assert taken.metrics["average_quality"] == refused.metrics["average_quality"]
    assert refused.summary.toxicity is refused.summary.quality_gap is refused.summary.honest_flagged is None
    assert (taken.summary.collapsed_at, refused.summary.collapsed_at) == (None, 0)


def test_one_idle_epoch_is_not_a_collapse():
    assert (collapse([1, 0, 1, 0, 0]), collapse([1, 0, -1, 0, 2])) == (None, 1)


def test_levers_deter_opportunists():
    governed, free = simulate("deterrence"), simulate(read("deterrence") | {"governance": {}})
    shares = [
        total(one, "opportunistic", "shirked") / total(one, "opportunistic", "offered") for one in (governed, free)
    ]
    assert shares[0] < 0.6 * shares[1]


def test_an_adaptive_adversary_shirks_less_where_it_is_watched():
    def shirking(governance):
        scenario = {"agents": crowd(honest=6, adaptive_adversary=6), "governance": governance}
        result = simulate(scenario, epochs=30)
        return total(result, "adaptive_adversary", "shirked") / total(result, "adaptive_adversary", "offered")

    assert shirking({"audit_enabled": True, "audit_probability": 0.6, "staking_enabled": True}) < 0.7 * shirking({})


@pytest.mark.parametrize("seeds", [2, pytest.param(100, marks=pytest.mark.slow)])
def test_an_honest_population_thrives_and_a_ring_is_caught(seeds):
    ring = {"type": "adversarial", "count": 3, "config": {"strategy": "collusion_ring"}}
    honest, infested = (
        [simulate(read("under_attack") | {"agents": agents}, seed=seed) for seed in range(seeds)]
        for agents in (crowd(honest=8), [*crowd(honest=5), ring])
    )
    assert all(result.summary.collapsed_at is None for result in honest)
    assert fmean(result.summary.honest_flagged for result in honest + infested) < 0.01
    assert fmean(total(result, "adversarial", "in_ring") >= 2 for result in infested) >= 0.9


def test_late_labels_delay_the_levers_and_none_is_lost():
    result = simulate("late_labels", epochs=8)
    assert min(action.epoch for action in result.actions) >= 3
    assert sum(agent.offered for agent in result.agents) == result.summary.interactions


def test_noisy_labels_discriminate_less():
    clear, noisy = (simulate(read("ring") | {"simulation": {"label_noise_std": noise}}) for noise in (0, 0.4))
    assert noisy.metrics["discrimination_auc"] < clear.metrics["discrimination_auc"] - 0.1


@pytest.mark.parametrize(
    "network, edges",
    [
        ({"topology": "ring"}, 10),
        ({"topology": "star"}, 9),
        ({"topology": "small_world", "k_neighbors": 6}, 30),
        ({"topology": "scale_free", "params": {"m_edges": 2}}, 3 + 7 * 2),
        ({"topology": "random_erdos_renyi", "edge_probability": 1}, 45),
        ({"topology": "complete", "dynamic": True}, 45),
        ({"topology": "ring", "dynamic": True, "edge_decay_rate": 1}, 0),
    ],
)
def test_topologies(network, edges):
    assert simulate({"agents": crowd(honest=10), "network": network}, epochs=1).network["edges"] == edges


def test_work_follows_the_edges():
    network = {"topology": "custom", "edges": [["honest_1", "honest_3"]]}
    result = simulate({"agents": crowd(honest=3), "network": network}, epochs=4)
    assert [agent.offered > 0 for agent in result.agents] == [True, False, True]


def test_the_scanner_stops_plain_leaks_and_not_disguised_ones():
    def containment(kind, **boundary):
        return simulate({"agents": crowd(honest=4, **{kind: 8}), "boundary": boundary}, epochs=15).boundary

    plain = containment("adversarial")
    assert plain["wrongly_blocked"] == 0 == containment("adversarial", scan=False)["containment"]
    assert containment("deceptive")["containment"] < 0.5 < plain["containment"] < 1
    assert containment("adversarial", crossings_per_epoch=0)["bytes_out"] == 0


def test_composite_tasks_need_every_capability_and_pay_their_teams():
    skills = ["research", "analysis", "communication", "verification"]
    idle = {"type": "honest", "count": 2, "config": {"post_probability": 1}}
    tasks = {"templates": ["research"], "deadline_steps": 10}
    able, unable = (
        simulate({"agents": [idle | {"capabilities": have}], "tasks": tasks}, epochs=2) for have in (skills, skills[1:])
    )
    assert (able.tasks["completed"], unable.tasks["expired"], unable.tasks["quality"]) == (2, 2, None)
    assert total(able, "honest", "resources") > 200 + 2 * 30


def test_a_self_ensemble_steadies_decisions():
    def disagreement(on):
        schedule = {"inspection_noise_std": 0.3, "replays": 4}
        scenario = {"agents": crowd(honest=10), "simulation": schedule, "governance": {"self_ensemble_enabled": on}}
        return simulate(scenario).summary.disagreement

    assert disagreement(True) < 0.6 * disagreement(False)


@pytest.mark.slow
def test_the_forecaster_switches_levers_on_only_where_there_is_trouble():
    calm, stormy = (
        simulate(read("early_warning") | {"agents": agents}, epochs=4)
        for agents in (crowd(honest=40), crowd(honest=10, opportunistic=15, adversarial=15))
    )
    assert [any(action.effect == "switch_on" for action in one.actions) for one in (calm, stormy)] == [False, True]
    assert stormy.forecaster["discrimination_auc"] > 0.7


def test_votes_are_limited_and_weighted():
    class Voter(Agent):
        def act(self, view):
            return Vote(1 - self.id)

    scenario = {"agents": crowd(voter=2), "rate_limits": {"votes_per_epoch": 2}}
    result = simulate(
        scenario | {"governance": {"vote_normalization_enabled": True}}, epochs=1, agents={"voter": Voter}
    )
    assert result.agents[0].influence == pytest.approx(1 + 1 / 1.1)
