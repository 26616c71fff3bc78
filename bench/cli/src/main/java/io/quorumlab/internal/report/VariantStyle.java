package io.quorumlab.internal.report;

import io.quorumlab.internal.stats.ProtocolInfo;
import io.quorumlab.internal.stats.Results;
import io.quorumlab.internal.stats.Row;
import java.util.List;
import java.util.Objects;

/**
 * A protocol, or a variant of one, as it is named and drawn.
 *
 * @param protocolIndex picks its colour and symbol, the same all through a report
 * @param variantIndex picks its dash
 */
public record VariantStyle(String label, int protocolIndex, int variantIndex) {
    /** Okabe and Ito's colours without their yellow, then three of Paul Tol's; both sets suit colour-blind readers. */
    private static final List<String> COLOURS = List.of(
            "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#882255", "#999933",
            "#332288");

    /** The style of a row that is drawn among {@code peers}. */
    public static VariantStyle of(Row row, List<Row> peers, Results results) {
        List<String> names =
                results.protocols().stream().map(ProtocolInfo::name).toList();
        int index = names.indexOf(row.protocol());
        String title =
                index < 0 ? row.protocol() : results.protocols().get(index).title();
        String variant = Objects.toString(row.variant(), "");
        List<String> variants = peers.stream()
                .filter(peer -> peer.protocol().equals(row.protocol()))
                .map(peer -> Objects.toString(peer.variant(), ""))
                .distinct()
                .toList();
        return new VariantStyle(
                variant.isEmpty() ? title : title + " (" + variant + ")",
                index < 0 ? names.size() : index,
                variants.indexOf(variant));
    }

    public static String colour(int protocolIndex) {
        return COLOURS.get(protocolIndex % COLOURS.size());
    }

    public String colour() {
        return colour(protocolIndex);
    }
}
