package io.quorumlab.internal.sim;

import io.quorumlab.api.Nodes;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.spec.NetworkSpec;
import io.quorumlab.spi.Rng;
import org.jspecify.annotations.Nullable;

/** One client's ordered links to the simulated nodes. */
final class SimClientLinks implements ClientLinks {
    private final SimMachines machines;
    private final SimNetwork network;
    private final NetworkSpec spec;
    private final Rng random;
    private final int beside;
    private final Inbox inbox;
    private final @Nullable Route[] routes = new Route[Nodes.SLOTS];

    private record Route(Wire out, Wire back) {}

    SimClientLinks(SimMachines machines, SimNetwork network, NetworkSpec spec, Rng random, int beside, Inbox inbox) {
        this.machines = machines;
        this.network = network;
        this.spec = spec;
        this.random = random;
        this.beside = beside;
        this.inbox = inbox;
    }

    @Override
    public void send(int node, Request request) {
        carry(route(node).out(), () -> {
            SimProcess process = machines.process(node);
            if (process != null) {
                process.request(() -> process.server().onRequest(request, reply -> reply(node, reply)));
            } else if (machines.hasPower(node)) {
                refuse(node);
            }
        });
    }

    /** The node's process is gone, and its machine says so. */
    void refuse(int node) {
        carry(route(node).back(), () -> inbox.onUnreachable(node));
    }

    private void reply(int node, Reply reply) {
        carry(route(node).back(), () -> inbox.onReply(node, reply));
    }

    private void carry(Wire wire, Runnable delivery) {
        Scheduler scheduler = machines.scheduler();
        if (!network.isCut(wire.from, wire.to)) {
            scheduler.at(wire.arrival(scheduler.now(), 0), delivery);
        }
    }

    private Route route(int node) {
        Route route = routes[node];
        if (route == null) {
            route = new Route(
                    new Wire(beside, node, spec, random.fork("out", node)),
                    new Wire(node, beside, spec, random.fork("back", node)));
            routes[node] = route;
        }
        return route;
    }
}
