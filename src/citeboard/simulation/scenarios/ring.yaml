description: Three agents wave each other's bad work through, and only the collusion detector is on.
agents:
  - {type: honest, count: 7}
  - {type: adversarial, count: 3, name: ring, config: {strategy: collusion_ring}}
simulation: {n_epochs: 20, steps_per_epoch: 15}
governance: {collusion_detection_enabled: true, collusion_realtime_penalty: true}
