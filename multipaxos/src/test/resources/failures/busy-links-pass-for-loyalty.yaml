# Two leaders each took bytes in transit for a loyal quorum, and renewed their ballots in turn for ever.
format: 1
protocols: [multipaxos]
seed: 39
trials: 1
expect: progress
nodes: 3
duration: 4.3s
ending: recover
timing: {election: 300ms..400ms, heartbeat: 100ms}
network: {bandwidth: 145635bit/s}
window: {entries: 1, message-entries: 2, message-bytes: 60}
workload: {rate: 0.45, keys: 1, value-size: 16KiB}
faults:
  - {at: 4s, partition: [[n1, follower]]}
