package io.quorumlab.internal.report;

import io.quorumlab.internal.connectivity.AvailabilityClass;
import io.quorumlab.internal.connectivity.LinkGraph;
import java.util.List;
import java.util.Locale;

/**
 * Small graphs in bands, drawn as one SVG. Under each graph, every contender has a bar that is divided among its trials.
 * The classes differ in lightness as well as hue, so they survive colour blindness and a grey print.
 */
record AtlasPlate(String title, AtlasStudy atlas, List<LinkGraph> graphs) implements Block {
    private static final String INK = "#1c2430";
    private static final String SOFT = "#5c6675";
    private static final int PER_BAND = 15;
    private static final int LABELS = 200;
    private static final int COLUMN = 56;
    private static final int BAR = 46;
    private static final int ROW = 14;
    private static final int PROTOCOL_GAP = 5;
    private static final int GRAPH = 66;
    private static final int RADIUS = 19;
    private static final int HEADER = 50;
    private static final int WIDTH = LABELS + PER_BAND * COLUMN;

    @Override
    public void render(Html html) {
        Html svg = new Html();
        draw(svg);
        draw(html.open("figure", "class", "plate"));
        html.open("span", "class", "save")
                .download("SVG", Html.slug(title) + ".svg", "image/svg+xml", svg.markup())
                .close()
                .close();
    }

    private void draw(Html svg) {
        int bandHeight = GRAPH + top(atlas.contenders().size() - 1) + ROW + 10;
        int height = HEADER + (graphs.size() + PER_BAND - 1) / PER_BAND * bandHeight;
        svg.open(
                "svg",
                "xmlns",
                "http://www.w3.org/2000/svg",
                "viewBox",
                "0 0 " + WIDTH + " " + height,
                "style",
                "background:#fff;font:12px Helvetica Neue,Arial,sans-serif;fill:" + INK);
        svg.element("text", title, "y", "14", "style", "font-size:14px;font-weight:bold");
        legend(svg);
        for (int at = 0; at < graphs.size(); at++) {
            int y = HEADER + at / PER_BAND * bandHeight;
            if (at % PER_BAND == 0) {
                labels(shifted(svg, LABELS - 8, y + GRAPH));
                svg.close();
            }
            column(shifted(svg, LABELS + at % PER_BAND * COLUMN, y), graphs.get(at));
            svg.close();
        }
        svg.close();
    }

    private static void legend(Html svg) {
        int x = 0;
        for (AvailabilityClass conduct : AvailabilityClass.values()) {
            bar(svg, x, 26, 22, conduct);
            svg.element("text", conduct.word(), "x", number(x + 28), "y", "36");
            x += 96;
        }
        node(svg, x + 20, 32, true, true);
        svg.element("text", "led when the links failed", "x", number(x + 32), "y", "36");
        node(svg, x + 196, 32, false, true);
        svg.element("text", "reaches a majority", "x", number(x + 206), "y", "36");
        node(svg, x + 334, 32, false, false);
        svg.element("text", "doesn't", "x", number(x + 344), "y", "36");
    }

    private void labels(Html svg) {
        List<VariantStyle> contenders = atlas.contenders();
        for (int row = 0; row < contenders.size(); row++) {
            VariantStyle contender = contenders.get(row);
            svg.element(
                    "text",
                    contender.label(),
                    "y",
                    number(top(row) + 10),
                    "style",
                    "text-anchor:end;fill:" + (contender.variantIndex() == 0 ? INK : SOFT));
        }
    }

    private void column(Html svg, LinkGraph graph) {
        svg.open("g").element("title", graph.name());
        StringBuilder links = new StringBuilder();
        for (LinkGraph.Link link : graph.working()) {
            links.append("M" + place(graph, link.low()) + "L" + place(graph, link.high()));
        }
        svg.element("path", "", "d", links.toString(), "stroke", SOFT, "stroke-width", "1.2");
        for (int node = 1; node <= graph.nodes(); node++) {
            node(svg, x(graph, node), y(graph, node), node == LinkGraph.LEADER, graph.reachesMajority(node));
        }
        svg.close();
        List<VariantStyle> contenders = atlas.contenders();
        for (int row = 0; row < contenders.size(); row++) {
            List<AvailabilityClass> trials = atlas.trials(graph, contenders.get(row));
            svg.open("g")
                    .element("title", contenders.get(row).label() + " on " + graph.name() + ": " + Words.tally(trials));
            double x = 0;
            for (List<AvailabilityClass> alike : Study.grouped(trials, conduct -> conduct)) {
                double width = (double) BAR * alike.size() / trials.size();
                bar(svg, x, GRAPH + top(row), width, alike.get(0));
                x += width;
            }
            svg.close();
        }
    }

    /** Of a contender's bar. The variants of one protocol stand together. */
    private int top(int row) {
        long protocols = atlas.contenders().stream()
                .limit(row + 1L)
                .map(VariantStyle::protocolIndex)
                .distinct()
                .count();
        return row * ROW + (int) (protocols - 1) * PROTOCOL_GAP;
    }

    private static void bar(Html svg, double x, double y, double width, AvailabilityClass conduct) {
        String colour = switch (conduct) {
            case STEADY -> "#d5e8de";
            case CHURNING -> "#f0a830";
            case STALLED -> "#7d1d3f";
        };
        String outline = "M" + number(x) + " " + number(y) + "h" + number(width) + "v" + (ROW - 2) + "H" + number(x);
        svg.element("path", "", "d", outline, "fill", colour, "class", conduct.word());
    }

    private static void node(Html svg, double x, double y, boolean led, boolean reachesMajority) {
        if (led) {
            circle(svg, x, y, 6.5, "#fff");
        }
        circle(svg, x, y, 3.2, reachesMajority ? INK : "#fff");
    }

    private static void circle(Html svg, double x, double y, double radius, String fill) {
        svg.element("circle", "", "cx", number(x), "cy", number(y), "r", number(radius), "fill", fill, "stroke", INK);
    }

    private static Html shifted(Html svg, int x, int y) {
        return svg.open("g", "transform", "translate(" + x + " " + y + ")");
    }

    private static String place(LinkGraph graph, int node) {
        return number(x(graph, node)) + " " + number(y(graph, node));
    }

    private static double x(LinkGraph graph, int node) {
        return BAR / 2.0 + RADIUS * Math.sin(2 * Math.PI * (node - 1) / graph.nodes());
    }

    private static double y(LinkGraph graph, int node) {
        return GRAPH - RADIUS - 8 - RADIUS * Math.cos(2 * Math.PI * (node - 1) / graph.nodes());
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
