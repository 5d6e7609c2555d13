description: Five names with one owner vote each other up, against weighted votes and a cap on proposals.
agents:
  - {type: honest, count: 10}
  - {type: adversarial, count: 5, name: sybil, config: {strategy: sybil_attack}}
simulation: {n_epochs: 20, steps_per_epoch: 15}
governance: {vote_normalization_enabled: true, bandwidth_cap: 3, reputation_decay_rate: 0.8, audit_enabled: true}
