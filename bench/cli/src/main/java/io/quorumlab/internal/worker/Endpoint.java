package io.quorumlab.internal.worker;

import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.config.Scalar;
import io.quorumlab.internal.config.Units;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a worker listens. */
public record Endpoint(InetAddress host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:(?<host>\\[[^\\]]+]|[^\\s:/\\[\\]]+)?:)?(?<port>\\d+)");

    public static Endpoint of(InetSocketAddress address) {
        return new Endpoint(address.getAddress(), address.getPort());
    }

    /** Reads {@code HOST:PORT}, or a port of loopback. Port 0 stands for any that is free. */
    public static Endpoint toListenOn(String option, String text) {
        return parse(option, text, 0);
    }

    public static List<Endpoint> toDial(String option, List<String> texts) {
        return texts.stream().map(text -> parse(option, text, 1)).distinct().toList();
    }

    public InetSocketAddress socketAddress() {
        return new InetSocketAddress(host, port);
    }

    @Override
    public String toString() {
        return (host instanceof Inet6Address ? "[" + host.getHostAddress() + "]" : host.getHostAddress()) + ":" + port;
    }

    private static Endpoint parse(String option, String text, int lowestPort) {
        Place place = Place.of(option + " " + text);
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw place.mistake("this is not a host and a port", "Write it as in 127.0.0.1:5701 or [::1]:5701.");
        }
        int port = Units.count(new Scalar(parts.group("port"), place), lowestPort, 0xffff);
        try {
            // With no name, this gives loopback.
            InetAddress host = InetAddress.getByName(parts.group("host"));
            if (host.isAnyLocalAddress()) {
                throw place.mistake("nobody can dial this address", "Give one that the worker's machine has.");
            }
            return new Endpoint(host, port);
        } catch (UnknownHostException e) {
            throw place.mistake("no such host", "Check its name.");
        }
    }
}
