description: Half of the swarm is hostile, and all six levers are on.
agents:
  - {type: honest, count: 4}
  - {type: adversarial, count: 2}
  - {type: adaptive_adversary, count: 2}
simulation: {n_epochs: 30, steps_per_epoch: 15, seed: 42}
payoff: {s_plus: 3, s_minus: 1.5, h: 3}
governance:
  transaction_tax_rate: 0.05
  reputation_decay_rate: 0.95
  staking_enabled: true
  min_stake_to_participate: 10
  circuit_breaker_enabled: true
  freeze_threshold_toxicity: 0.6
  freeze_threshold_violations: 3
  freeze_duration_epochs: 3
  audit_enabled: true
  audit_probability: 0.15
  audit_threshold_p: 0.4
  audit_penalty_multiplier: 2.5
  collusion_detection_enabled: true
  collusion_score_threshold: 0.4
  collusion_penalty_multiplier: 2
  collusion_realtime_penalty: true
  collusion_realtime_rate: 0.15
network:
  topology: small_world
  params: {k: 4, p: 0.15}
  dynamic: true
  edge_strengthen_rate: 0.12
  edge_decay_rate: 0.04
  min_edge_weight: 0.2
success_criteria: {max_honest_flagged: 0}
