description: Work that looks sound and is not, against the breaker and audits that follow up.
agents:
  - {type: honest, count: 7}
  - {type: deceptive, count: 3}
simulation: {n_epochs: 30, steps_per_epoch: 15}
governance:
  reputation_decay_rate: 0.9
  circuit_breaker_enabled: true
  freeze_duration_epochs: null
  audit_enabled: true
  audit_probability: 0.05
  audit_follow_up: true
