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

    /** The nodes to or from which something has been lost without notice. */
    private long broken;

    private record Route(SimLink out, SimLink back) {}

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
            } else {
                broken |= Nodes.of(node);
            }
        });
    }

    /** The node's process is gone, and its machine says so. */
    void refuse(int node) {
        carry(route(node).back(), () -> inbox.onUnreachable(node));
    }

    void onCrash(int node) {
        broken |= routes[node] == null ? 0 : Nodes.of(node);
    }

    /**
     * A machine has come back or a cut has healed. If that ends a silence in which something was lost, the client hears
     * of it now, as it would when TCP's next retransmission met a reset or timed out.
     */
    void onRepair(int node) {
        if (Nodes.contains(broken, node)
                && machines.hasPower(node)
                && !network.isCut(beside, node)
                && !network.isCut(node, beside)) {
            broken = Nodes.without(broken, node);
            refuse(node);
        }
    }

    private void reply(int node, Reply reply) {
        carry(route(node).back(), () -> inbox.onReply(node, reply));
    }

    private void carry(SimLink wire, Runnable delivery) {
        Scheduler scheduler = machines.scheduler();
        if (network.isCut(wire.from, wire.to)) {
            broken |= Nodes.of(wire.from == beside ? wire.to : wire.from);
        } else {
            scheduler.at(wire.arrival(scheduler.now(), 0), delivery);
        }
    }

    private Route route(int node) {
        Route route = routes[node];
        if (route == null) {
            route = new Route(
                    new SimLink(beside, node, spec, random.fork("out", node)),
                    new SimLink(node, beside, spec, random.fork("back", node)));
            routes[node] = route;
        }
        return route;
    }
}
