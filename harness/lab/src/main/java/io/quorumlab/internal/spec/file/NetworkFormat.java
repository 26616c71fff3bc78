package io.quorumlab.internal.spec.file;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.Names;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.spec.NetworkSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The {@code network} section. */
final class NetworkFormat {
    private NetworkFormat() {}

    /** Reads the network that connects {@code nodes}. */
    static NetworkSpec read(Mapping section, long nodes) {
        refuseToDropRegions(section);
        Mapping network = section.only("delay", "loss", "bandwidth", "regions", "rtt")
                .either("delay", "regions")
                .either("delay", "rtt");
        NetworkSpec.Delays delays = network.has("regions") || network.has("rtt")
                ? regions(network.require("regions").mapping(), network.require("rtt"), nodes)
                : network.get("delay", NetworkFormat::uniform, NetworkSpec.DEFAULT.delays());
        double loss = network.get("loss", Units::share, NetworkSpec.DEFAULT.loss());
        if (loss == 1) {
            throw network.require("loss").mistake("no message would arrive", "Give less than 100%, or cut the links.");
        }
        return new NetworkSpec(
                delays, loss, network.get("bandwidth", Units::bitsPerSecond, NetworkSpec.DEFAULT.bitsPerSecond()));
    }

    static Mapping write(NetworkSpec network) {
        Mapping delays = network.delays() instanceof NetworkSpec.Uniform uniform
                ? Mapping.EMPTY.with("delay", Units.formatRange(uniform.minNanos(), uniform.maxNanos()))
                : write((NetworkSpec.Regions) network.delays());
        return delays.with("loss", Units.formatShare(network.loss()))
                .with("bandwidth", Units.formatBitsPerSecond(network.bitsPerSecond()));
    }

    /** One delay in place of regions turns a WAN into a LAN. Only a named case of a sweep says clearly that it means to. */
    private static void refuseToDropRegions(Mapping section) {
        if (section.isOverriding("delay") && (section.has("regions") || section.has("rtt"))) {
            Value delay = section.require("delay");
            if (!Names.fold(delay.place().key()).startsWith("sweep.case.")) {
                throw delay.mistake(
                        "the experiment has regions, whose round trips this would replace",
                        "Change network.rtt instead, or drop them with --set 'network={delay: 1ms}'.");
            }
        }
    }

    private static NetworkSpec.Delays uniform(Value value) {
        Units.Range range = Units.range(value);
        return new NetworkSpec.Uniform(range.minNanos(), range.maxNanos());
    }

    /** Keeps only the regions that hold a node, in the order of their first nodes. */
    private static NetworkSpec.Delays regions(Mapping placement, Value rtt, long nodes) {
        RoundTrips matrix = RoundTrips.read(rtt);
        long placed = nodes
                | TargetFormat.anyNode()
                        .distinct(placement.fields().stream()
                                .map(Mapping.Field::key)
                                .toList());
        List<String> regionOfNode = new ArrayList<>();
        for (int node = 1; placed >>> node != 0 && node <= Nodes.MAX_ID; node++) {
            String name = Nodes.name(node);
            regionOfNode.add(matrix.region(placement
                    .find(name)
                    .orElseThrow(() -> placement.mistake(
                            name + " has no region", "Place every node from n1 to the highest, added ones too."))));
        }
        List<String> names = regionOfNode.stream().distinct().toList();
        matrix.checkSpelling(names);
        List<List<Long>> roundTrips = new ArrayList<>();
        for (String from : names) {
            boolean alone = Collections.frequency(regionOfNode, from) == 1;
            roundTrips.add(names.stream()
                    .map(to -> matrix.between(from, to)
                            .or(() -> alone && to.equals(from) ? Optional.of(0L) : Optional.empty())
                            .orElseThrow(
                                    () -> rtt.mistake("there is no round trip from " + from + " to " + to, "Add one.")))
                    .toList());
        }
        return new NetworkSpec.Regions(
                names, regionOfNode.stream().map(names::indexOf).toList(), List.copyOf(roundTrips));
    }

    private static Mapping write(NetworkSpec.Regions regions) {
        List<String> names = regions.names();
        Mapping placement = Mapping.EMPTY;
        for (int node = 1; node <= regions.regionOfNode().size(); node++) {
            placement = placement.with(
                    Nodes.name(node), names.get(regions.regionOfNode().get(node - 1)));
        }
        Mapping matrix = Mapping.EMPTY;
        for (int from = 0; from < names.size(); from++) {
            Mapping row = Mapping.EMPTY;
            for (int to = 0; to < names.size(); to++) {
                row = row.with(
                        names.get(to),
                        Units.formatNanos(regions.roundTripNanos().get(from).get(to)));
            }
            matrix = matrix.with(names.get(from), row);
        }
        return Mapping.EMPTY.with("regions", placement).with("rtt", matrix);
    }
}
