name: geography
title: Where the leader stands
description: >-
  Two nodes in Mumbai (n1, n2), two in Hyderabad (n3, n4) and one in Singapore (n5), with the clients in Mumbai. A
  commit costs the round trip from the leader to its nearest majority, and one sync.
headline: [commit_ms, client_ms]

trials: 20

duration: 3s
warmup: 500ms
network:
  regions: {n1: mumbai, n2: mumbai, n3: hyderabad, n4: hyderabad, n5: singapore}
  rtt:                      # round trips; or `rtt: FILE.csv`, with a matrix or the columns from, to and avg_ms
    mumbai: {mumbai: 1ms, hyderabad: 20ms, singapore: 60ms}
    hyderabad: {hyderabad: 1ms, singapore: 60ms}
workload: {rate: 100}
sweep:
  case:
    Mumbai leads: {leader: n1}
    Hyderabad leads: {leader: n3}
    Singapore leads: {leader: n5}
