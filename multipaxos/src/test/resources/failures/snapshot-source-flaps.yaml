# A long accept made the leader seem silent, so a removed node's notices restarted the snapshot transfer again and again.
format: 1
protocols: [multipaxos]
seed: 976146347693
trials: 1
expect: progress
duration: 5.2s
ending: recover
timing: {election: 300ms..400ms, heartbeat: 100ms}
network: {delay: 0.1ms..1ms, bandwidth: 145635bit/s}
disk: {sync: 0ms}
window: {entries: 8, bytes: 100, message-entries: 1}
snapshot: {every: 4, chunk: 8KiB}
workload: {rate: 0.45, clients: 3, reads: 30%, keys: 30, value-size: 16KiB, retry-after: 400ms}
faults:
  - {at: 729ms, remove: n3}
  - {at: 784ms, isolate: leader, for: 816ms}
  - {at: 793ms, on: leading, partition: [[trigger, n4]], for: 594ms}
  - {at: 1.465s, on: leading, partition: [[trigger, follower]], for: 781ms}
  - {at: 1.661s, spike: 7, for: 1.371s}
  - {at: 1.898s, on: leading, isolate: trigger, for: 1.07s}
  - {at: 2.757s, on: leading, isolate: trigger, for: 917ms}
