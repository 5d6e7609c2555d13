description: Labels are noisy and come three epochs late, so the levers act slowly and sometimes wrongly.
agents:
  - {type: honest, count: 12}
  - {type: adversarial, count: 4}
simulation: {n_epochs: 20, label_delay_epochs: 3, label_noise_std: 0.15}
governance: {circuit_breaker_enabled: true, freeze_threshold_toxicity: 0.6, collusion_detection_enabled: true}
