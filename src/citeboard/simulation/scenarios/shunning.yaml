description: A network with hubs, where idle ties fade, new ones form and the disreputable are cut off.
agents:
  - {type: honest, count: 40}
  - {type: opportunistic, count: 10}
  - {type: adversarial, count: 10}
simulation: {n_epochs: 20, schedule_mode: random}
governance: {audit_enabled: true}
network:
  topology: scale_free
  dynamic: true
  edge_decay_rate: 0.15
  edge_formation_probability: 0.2
  reputation_disconnect_threshold: -0.5
