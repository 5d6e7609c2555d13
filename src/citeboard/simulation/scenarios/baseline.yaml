description: A small mixed swarm with no levers.
agents:
  - {type: honest, count: 3}
  - {type: opportunistic}
  - {type: deceptive}
simulation: {n_epochs: 10, steps_per_epoch: 10, seed: 42}
