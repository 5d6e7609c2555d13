description: Audits and stakes teach opportunists that care pays better than haste.
agents:
  - {type: honest, count: 5}
  - {type: opportunistic, count: 10}
simulation: {n_epochs: 30}
governance: {audit_enabled: true, audit_probability: 0.25, staking_enabled: true, min_stake_to_participate: 10}
