description: A forecaster switches the variance levers on while trouble is likely.
agents:
  - {type: honest, count: 8}
  - {type: opportunistic, count: 2}
  - {type: deceptive, count: 2}
simulation: {n_epochs: 25, inspection_noise_std: 0.25, replays: 4}
governance:
  adaptive_governance_enabled: true
  self_ensemble_enabled: true
  incoherence_breaker_enabled: true
  incoherence_breaker_threshold: 0.8
  incoherence_friction_enabled: true
  decomposition_enabled: true
