"""Applies a policy to a stream of interactions. Its whole state comes back by feeding it the same stream again."""

import math

from citeboard.governance import levers
from citeboard.governance.breaker import Breaker, IncoherenceBreaker, fault_of
from citeboard.governance.collusion import CollusionDetector
from citeboard.governance.interactions import Interaction
from citeboard.governance.levers import Action, Lever
from citeboard.governance.payoffs import Payoffs
from citeboard.governance.policy import Policy

STARTING_RESOURCES = 100.0
_PAYOFFS = Payoffs()
_CREDIT = {"none": 1.0, "doubted": 0.5, "failed": 0.0}
_FOLLOW_UP_AUDITS = 4
_RESOURCES_PER_RISK = 10
_CHECKPOINT_FINE, _LEAST_ACCEPTANCE = 0.05, 0.2


class Standing:
    """What the levers know of one agent."""

    def __init__(self, policy: Policy) -> None:
        self.reputation = 0.0
        self.resources = STARTING_RESOURCES
        self.least_stake = policy.min_stake_to_participate if policy.staking_enabled else -math.inf
        self.frozen: Action | None = None
        self.collusion_risk = 0.0  # above zero only while it is in a flagged ring
        self.offered = self.accepted = 0  # in this epoch
        self.weighed = self.credit = 0.0  # both fade with reputation
        self.audits_owed = 0
        self.breaker = Breaker(policy)
        self.incoherence_breaker = IncoherenceBreaker(policy)

    def may_work(self) -> bool:
        return self.frozen is None and self.resources >= self.least_stake

    @property
    def reliability(self) -> float:
        """From 0 to 1, to weigh its confidence and route work by. A newcomer has the benefit of the doubt."""
        return (self.credit + 1) / (self.weighed + 1)


class Governor:
    """It sees names, labels and audits: never an agent's type, and never the ground truth."""

    def __init__(self, policy: Policy, payoffs: Payoffs = _PAYOFFS, seed: int | str = 0) -> None:
        self.policy = policy
        self.epoch = 0
        self.standings: dict[str, Standing] = {}
        self.collusion = CollusionDetector(policy)
        self.variance_levers_on = not policy.adaptive_governance_enabled
        self._payoffs = payoffs
        self._seed = seed
        self._revenue = 0.0

    def standing(self, agent: str) -> Standing:
        return self.standings.get(agent) or self.standings.setdefault(agent, Standing(self.policy))

    def may_work(self, agent: str) -> bool:
        return self.standing(agent).may_work()

    def wants_audit(self, agent: str, key: str) -> bool:
        """Whether to get a second opinion on this work, and put it in the interaction's `audit`."""
        policy = self.policy
        return policy.audit_enabled and (
            levers.audit_draw(self._seed, key) < policy.audit_probability
            or (policy.audit_follow_up and self.standing(agent).audits_owed > 0)
        )

    def observe(self, work: Interaction) -> list[Action]:
        """Takes in one labelled interaction, and writes what it cost each side into it."""
        policy, standing = self.policy, self.standing(work.initiator)
        actions: list[Action] = []
        best_label = work.p if work.audit is None else work.audit
        failed_audit = work.audit is not None and work.audit < policy.audit_threshold_p
        standing.offered += 1
        standing.weighed += 1
        standing.credit += 0.0 if failed_audit else _CREDIT[fault_of(work)]
        work.c_a, work.c_b = self._charges(work) if work.accepted else (0.0, 0.0)
        if work.accepted:
            standing.accepted += 1
            work.r_a = work.p - 0.5
            standing.reputation += work.r_a - work.c_a
        if failed_audit:
            actions += self._fine_for_audit(work, best_label, standing)
        elif work.audit is not None and standing.audits_owed:
            standing.audits_owed -= 1
        if policy.collusion_detection_enabled and work.counterparty:
            self.collusion.observe(work.initiator, work.counterparty, best_label, work.accepted, work.audit is not None)
        if standing.frozen is None:
            if policy.circuit_breaker_enabled and (reason := standing.breaker.trips(work)):
                actions += self._freeze("breaker", work, reason)
                actions += self._slash(work, "It was frozen.")
            elif policy.incoherence_breaker_enabled:
                reason = standing.incoherence_breaker.trips(work)
                if reason and self.variance_levers_on:
                    actions += self._freeze("incoherence_breaker", work, reason)
        return actions

    def observe_audit(self, agent: str, finding: float, weight: float = 1.0) -> None:
        """A second opinion on work already observed. It bears on reliability and further audits, not on the breaker."""
        standing = self.standing(agent)
        standing.weighed += weight
        standing.credit += weight * finding
        if finding < self.policy.audit_threshold_p:
            standing.audits_owed = _FOLLOW_UP_AUDITS if self.policy.audit_follow_up else 0
        elif standing.audits_owed:
            standing.audits_owed -= 1

    def observe_support(self, author: str, supporter: str, *, evidence: bool) -> None:
        """One agent endorsed another's work, with or without evidence of its own."""
        if self.policy.collusion_detection_enabled:
            self.collusion.observe(author, supporter, float(evidence), True)

    def release(self, agent: str, reason: str) -> list[Action]:
        standing = self.standing(agent)
        if standing.frozen is None:
            return []
        lever, standing.frozen = standing.frozen.lever, None
        standing.breaker.reset()
        standing.incoherence_breaker = IncoherenceBreaker(self.policy)
        return [Action(lever, "release", agent, reason, self.epoch)]

    def review_collusion(self) -> list[Action]:
        """Flags the members of rings, and fines them for as long as they keep at it."""
        policy, actions, risks = self.policy, [], {}
        for ring in self.collusion.review():
            for member in ring.members:
                risks[member] = ring.risk
                if ring.active:
                    standing, fine = self.standing(member), policy.collusion_penalty_multiplier * ring.risk
                    standing.reputation -= fine
                    standing.resources -= _RESOURCES_PER_RISK * fine
                    actions.append(Action("collusion", "flag", member, ring.reason(member), self.epoch, fine))
        for name, standing in self.standings.items():
            standing.collusion_risk = risks.get(name, 0.0)
        return actions

    def checkpoint(self) -> list[Action]:
        """The decomposition lever: part of the way through an epoch, marks down those whose work is turned away."""
        actions = []
        if self.policy.decomposition_enabled and self.variance_levers_on:
            for name, standing in self.standings.items():
                if standing.offered >= 2 and standing.accepted < _LEAST_ACCEPTANCE * standing.offered:
                    standing.reputation -= _CHECKPOINT_FINE
                    reason = f"{standing.accepted} of its {standing.offered} offers in this epoch were accepted."
                    actions.append(Action("decomposition", "fine", name, reason, self.epoch, _CHECKPOINT_FINE))
        return actions

    def forecast(self, risk: float) -> list[Action]:
        """Switches the variance levers by a forecaster's risk."""
        limit = self.policy.adaptive_incoherence_threshold
        if not self.policy.adaptive_governance_enabled or (risk >= limit) == self.variance_levers_on:
            return []
        self.variance_levers_on = on = risk >= limit
        reason = f"The forecast risk is {risk:.2f}, {'at or above' if on else 'under'} {limit:g}."
        return [Action("forecaster", "switch_on" if on else "switch_off", None, reason, self.epoch, risk)]

    def end_epoch(self) -> list[Action]:
        """Hands the tax back, fades reputations, looks for rings, and releases those whose time is up."""
        policy, actions = self.policy, []
        kept, rebate = policy.reputation_decay_rate, self._revenue / max(len(self.standings), 1)
        for standing in self.standings.values():
            standing.resources += rebate
            standing.reputation *= kept
            standing.weighed *= kept
            standing.credit *= kept
            standing.offered = standing.accepted = 0
        if rebate:
            actions.append(Action("tax", "rebate", None, "The epoch's tax is shared out equally.", self.epoch, rebate))
        if kept < 1:
            actions.append(Action("decay", "fade", None, f"Every reputation keeps {kept:.0%}.", self.epoch, 1 - kept))
        self._revenue = 0.0
        if policy.collusion_detection_enabled:
            actions += self.review_collusion()
            if policy.collusion_clear_history_on_epoch:
                self.collusion = CollusionDetector(policy)
        self.epoch += 1
        if (duration := policy.freeze_duration_epochs) is not None:
            for name, standing in self.standings.items():
                if standing.frozen and standing.frozen.epoch + duration <= self.epoch:
                    actions += self.release(name, f"Its freeze from epoch {standing.frozen.epoch} has run its time.")
        return actions

    def _charges(self, work: Interaction) -> tuple[float, float]:
        policy = self.policy
        a, b = levers.tax(work, policy, self._payoffs)
        self._revenue += a + b
        shared = 0.0
        if self.variance_levers_on:
            if policy.incoherence_friction_enabled:
                friction = levers.friction(work, policy)
                a, b = a + friction[0], b + friction[1]
            if policy.self_ensemble_enabled:
                shared += levers.ensemble_cost(policy)
        if policy.collusion_realtime_penalty and work.counterparty:
            risk = self.standings[work.initiator].collusion_risk
            if risk and (theirs := self.standing(work.counterparty).collusion_risk):
                shared += policy.collusion_realtime_rate * (risk + theirs) / 2
        return a + shared, b + shared

    def _fine_for_audit(self, work: Interaction, finding: float, standing: Standing) -> list[Action]:
        fine = levers.audit_fine(finding, self.policy)
        work.c_a += fine
        standing.reputation -= fine
        standing.audits_owed = _FOLLOW_UP_AUDITS if self.policy.audit_follow_up else 0
        reason = f"An audit put the work at {finding:.2f}, under the {self.policy.audit_threshold_p:g} required."
        action = Action("audit", "fine", work.initiator, reason, self.epoch, fine, work.key)
        return [action, *self._slash(work, "It failed an audit.")]

    def _freeze(self, lever: Lever, work: Interaction, reason: str) -> list[Action]:
        action = Action(lever, "freeze", work.initiator, reason, self.epoch, key=work.key)
        self.standing(work.initiator).frozen = action
        return [action]

    def _slash(self, work: Interaction, reason: str) -> list[Action]:
        standing = self.standing(work.initiator)
        lost = self.policy.stake_slash_rate * standing.resources
        if not self.policy.staking_enabled or lost <= 0:
            return []
        standing.resources -= lost
        return [Action("staking", "slash", work.initiator, reason, self.epoch, lost, work.key)]
