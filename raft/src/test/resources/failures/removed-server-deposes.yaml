# A server whose removal was uncommitted got no heartbeats, and deposed each leader before its long first append arrived.
format: 1
protocols: [raft]
seed: 8
trials: 1
expect: progress
nodes: 4
duration: 2.5s
ending: recover
timing: {election: 300ms..400ms, heartbeat: 100ms}
network: {bandwidth: 546133bit/s}
workload: {rate: 18.12, keys: 1, value-size: 1KiB, read-mode: log}
options: {raft: {pre-vote: false}}
faults:
  - {at: 1s, isolate: leader, for: 1s}
  - {at: 1s, remove: n1}
  - {at: 1s, on: leading, isolate: trigger}
