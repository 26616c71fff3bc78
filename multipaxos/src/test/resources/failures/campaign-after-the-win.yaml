# A campaign after the new leader had won counted as the detection, which made the election's length negative.
format: 1
protocols: [multipaxos]
seed: 377248090608
trials: 1
expect: exception
nodes: 3
duration: 3.4s
ending: recover
timing: {heartbeat: 100ms}
network: {delay: 1ms..30ms}
batch: {commands: 1, bytes: 48}
window: {entries: 8, message-entries: 1}
workload: {rate: 20, clients: 2, keys: 1, value-size: 8}
faults:
  - {at: 1s, add-learner: [n5, n6]}
  - {at: 1.3s, isolate: leader, for: 1s}
  - {at: 1.5s, on: commit, pause: trigger, for: 1s}
  - {at: 2s, on: commit, isolate: leader}
  - {at: 2s, on: leading, isolate: trigger, for: 500ms}
