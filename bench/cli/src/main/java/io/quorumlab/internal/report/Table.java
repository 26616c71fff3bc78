package io.quorumlab.internal.report;

import io.quorumlab.internal.stats.ConfidenceInterval;
import io.quorumlab.internal.stats.Csv;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table that saves as CSV, with plain numbers, and as Markdown, as it is shown. */
record Table(String title, String note, List<Column> columns, List<List<Cell>> rows) implements Block {

    /** @param fields its headings in CSV, where an interval takes two */
    record Column(String title, boolean numeric, List<String> fields) {
        static Column text(String title) {
            return new Column(title, false, List.of(title));
        }

        static Column number(String title) {
            return new Column(title, true, List.of(title));
        }

        static Column interval(String title) {
            return new Column(title, true, List.of(title + " low", title + " high"));
        }
    }

    /** @param colour of a dot before the text */
    record Cell(String text, List<String> fields, @Nullable String colour) {
        static Cell text(String text) {
            return new Cell(text, List.of(text), null);
        }

        static Cell count(long count) {
            return new Cell(Words.count(count), List.of(Long.toString(count)), null);
        }

        static Cell number(@Nullable Double value) {
            return new Cell(value == null ? "-" : Words.number(value), List.of(Words.plain(value)), null);
        }

        static Cell interval(ConfidenceInterval interval) {
            return new Cell(
                    Words.interval(interval), List.of(Words.plain(interval.low()), Words.plain(interval.high())), null);
        }
    }

    @Override
    public void render(Html html) {
        html.open("figure", "class", "table").open("figcaption").element("b", title);
        html.open("span", "class", "save")
                .download("CSV", Html.slug(title) + ".csv", "text/csv", csv())
                .download("Markdown", Html.slug(title) + ".md", "text/markdown", markdown())
                .close()
                .close();
        html.open("div", "class", "scroll").open("table").open("thead").open("tr");
        columns.forEach(column -> html.element("th", column.title(), alignment(column)));
        html.close().close().open("tbody");
        for (List<Cell> row : rows) {
            html.open("tr");
            for (int at = 0; at < row.size(); at++) {
                Cell cell = row.get(at);
                html.open("td", alignment(columns.get(at)));
                if (cell.colour() != null) {
                    html.open("span", "class", "name").element("i", "", "style", "background:" + cell.colour());
                    html.text(cell.text()).close();
                } else {
                    html.text(cell.text());
                }
                html.close();
            }
            html.close();
        }
        html.close().close().close();
        if (!note.isEmpty()) {
            Block.note(note).render(html);
        }
        html.close();
    }

    String csv() {
        StringBuilder text = new StringBuilder(Csv.line(
                columns.stream().flatMap(column -> column.fields().stream()).toList()));
        rows.forEach(row -> text.append(
                Csv.line(row.stream().flatMap(cell -> cell.fields().stream()).toList())));
        return text.toString();
    }

    String markdown() {
        StringBuilder text = new StringBuilder("Table: " + escaped(title) + "\n\n");
        text.append(markdownLine(
                columns.stream().map(column -> escaped(column.title())).toList()));
        text.append(markdownLine(columns.stream()
                .map(column -> column.numeric() ? "---:" : "---")
                .toList()));
        rows.forEach(row -> text.append(
                markdownLine(row.stream().map(cell -> escaped(cell.text())).toList())));
        return text.toString();
    }

    private static String[] alignment(Column column) {
        return column.numeric() ? new String[] {"class", "n"} : new String[0];
    }

    private static String markdownLine(List<String> cells) {
        return cells.stream().collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String escaped(String text) {
        return Words.oneLine(text).replaceAll("[\\\\`*_\\[\\]<>|&~$]", "\\\\$0");
    }
}
