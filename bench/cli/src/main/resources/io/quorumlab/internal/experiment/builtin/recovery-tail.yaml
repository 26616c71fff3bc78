name: recovery-tail
title: Recovery against the uncommitted tail
description: >-
  The leader dies with this many writes under way, each an entry of 1 KiB that every follower holds and none knows to
  be committed. The new leader must settle them. Under every protocol it also gets the client's retry of one of
  them, and recovery ends with the first command that it commits.
headline: [failover_bytes, failover_election_bytes, failover_recovery_bytes, failover_election_ms, failover_recovery_ms]

trials: 40

leader: n1
until: failover
network: {delay: 4ms..6ms, bandwidth: 100Mbit/s}   # so that bytes cost time
batch: {commands: 1}
workload: {outstanding: 1, value-size: 1KiB}
faults:
  - {at: 0s, slow-disk: all, by: 100ms, for: 80ms}   # the first writes reach everyone, but nobody acknowledges in time
  - {at: 80ms, crash: leader}
sweep:
  workload.outstanding: [1, 16, 64, 256]
