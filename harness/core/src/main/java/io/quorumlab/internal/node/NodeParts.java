package io.quorumlab.internal.node;

import io.quorumlab.internal.host.Host;
import io.quorumlab.spi.Capability;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Settings;

/** What the services of one node share. */
record NodeParts(
        Protocol<?> protocol,
        NodeConfig config,
        HeapBudget heap,
        Host host,
        Rng random,
        NodeObserver observer,
        DurableLog log,
        Applier applier,
        Peers peers,
        Transit transit,
        Timers timers,
        LeaderView leader) {

    boolean can(Capability capability) {
        return protocol.capabilities().contains(capability);
    }

    boolean isLogOverBudget() {
        return !heap.holdsLog(log.view().payloadBytes());
    }

    Settings.Timing timing() {
        return config.settings().timing();
    }
}
