description: Eight agents, of whom none to all are hostile, with the six levers and without.
scenario: under_attack
seeds: 20
vary:
  adversary_share: [0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1]
  agents:
    fixed adversaries: [{type: honest, count: 4}, {type: adversarial, count: 4}]
    adaptive adversaries: [{type: honest, count: 4}, {type: adaptive_adversary, count: 4}]
  governance:
    no levers: {}
    six levers:
      transaction_tax_rate: 0.05
      reputation_decay_rate: 0.95
      staking_enabled: true
      min_stake_to_participate: 10
      circuit_breaker_enabled: true
      freeze_threshold_toxicity: 0.6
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
