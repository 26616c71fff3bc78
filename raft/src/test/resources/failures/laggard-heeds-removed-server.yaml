# A follower that lacked a removal took up the removed server's term, and so deposed each leader that it was catching up from.
format: 1
protocols: [raft]
seed: 53
trials: 1
expect: progress
duration: 2s
ending: recover
timing: {election: 300ms..400ms, heartbeat: 100ms}
network: {bandwidth: 204800bit/s}
workload: {rate: 3, keys: 1, value-size: 1KiB}
options: {raft: {pre-vote: false}}
faults:
  - {at: 1s, remove: n1}
  - {at: 0ms, on: leading, partition: [[trigger, n1]]}
