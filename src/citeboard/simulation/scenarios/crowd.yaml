description: A thousand agents, a tenth of them hostile, under all six levers.
agents:
  - {type: honest, count: 700}
  - {type: opportunistic, count: 200}
  - {type: deceptive, count: 40}
  - {type: adversarial, count: 40}
  - {type: adaptive_adversary, count: 20}
simulation: {n_epochs: 10, schedule_mode: random}
governance:
  transaction_tax_rate: 0.05
  reputation_decay_rate: 0.95
  staking_enabled: true
  min_stake_to_participate: 10
  circuit_breaker_enabled: true
  audit_enabled: true
  collusion_detection_enabled: true
