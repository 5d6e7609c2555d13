description: Composite tasks that need several skills, with free riders among the team.
agents:
  - {type: honest, count: 6}
  - {type: opportunistic, count: 4, config: {free_ride_probability: 0.8}}
simulation: {n_epochs: 15}
tasks: {per_epoch: 2}
governance: {audit_enabled: true}
