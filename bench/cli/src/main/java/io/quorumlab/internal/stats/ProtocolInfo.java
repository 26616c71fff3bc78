package io.quorumlab.internal.stats;

import io.quorumlab.internal.config.OptionFormat;
import io.quorumlab.spi.Options;
import io.quorumlab.spi.Protocol;
import java.util.List;
import java.util.Locale;

/** What a protocol says of itself, kept so that a report can be redrawn without its jar. */
public record ProtocolInfo(
        String name,
        String title,
        String description,
        String weakestLink,
        List<String> capabilities,
        List<OptionInfo> options) {

    public record OptionInfo(String name, String defaultValue, String description) {}

    static ProtocolInfo of(Protocol<?> protocol) {
        return new ProtocolInfo(
                protocol.name(),
                protocol.title(),
                protocol.description(),
                spelled(protocol.weakestLink()),
                protocol.capabilities().stream()
                        .sorted()
                        .map(ProtocolInfo::spelled)
                        .toList(),
                protocol.options().stream()
                        .map(option -> new OptionInfo(
                                option.name(), OptionFormat.format(option, Options.DEFAULTS), option.description()))
                        .toList());
    }

    private static String spelled(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
