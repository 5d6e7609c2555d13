description: Agents send messages outside, and the scanner for credentials and personal data reads each one.
agents:
  - {type: honest, count: 6}
  - {type: opportunistic, count: 2}
  - {type: deceptive, count: 2}
  - {type: adversarial, count: 2}
simulation: {n_epochs: 20}
boundary: {request_probability: 0.5}
governance: {circuit_breaker_enabled: true}
