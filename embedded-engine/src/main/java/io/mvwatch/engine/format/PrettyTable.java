package io.mvwatch.engine.format;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.Field;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Draws a result as a table for people. Control characters are escaped, so that data cannot steer a terminal. */
final class PrettyTable {
    private static final int MOST_ROWS = 10_000;
    private static final int WIDEST_PADDING = 250;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final Pattern WIDE = Pattern.compile(
            "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\x{FF01}-\\x{FF60}\\x{1F300}-\\x{1FAFF}]");

    private final List<Field> fields;
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;
    private long total;

    private PrettyTable(List<Field> fields) {
        this.fields = fields;
        this.widths =
                fields.stream().mapToInt(field -> width(visible(field.name()))).toArray();
    }

    static String of(List<Field> fields, BlockStream blocks, ZoneId zone) {
        PrettyTable table = new PrettyTable(fields);
        try (blocks) {
            for (Block block = blocks.next(); block != null; block = table.total > MOST_ROWS ? null : blocks.next()) {
                table.add(block, zone);
            }
        }
        return table.draw();
    }

    private void add(Block block, ZoneId zone) {
        total += block.rows();
        Block shown = block.slice(0, Math.min(block.rows(), MOST_ROWS - rows.size()));
        List<ValueWriter> writers = IntStream.range(0, fields.size())
                .mapToObj(i -> ValueWriter.of(shown.type(i), shown.column(i), TextForm.PLAIN, zone))
                .toList();
        for (int row = 0; row < shown.rows(); row++) {
            List<String> cells = new ArrayList<>();
            for (int column = 0; column < widths.length; column++) {
                cells.add(visible(writers.get(column).text(row)));
                widths[column] = Math.max(widths[column], Math.min(WIDEST_PADDING, width(cells.get(column))));
            }
            rows.add(cells);
        }
    }

    private String draw() {
        StringBuilder text = new StringBuilder(
                line(fields.stream().map(field -> visible(field.name())).toList(), "┌┬┐─"));
        rows.forEach(row -> text.append(line(row, "│││ ")));
        text.append(line(Collections.nCopies(fields.size(), ""), "└┴┘─"));
        if (total > rows.size()) {
            text.append(String.format(
                    Locale.ROOT, "Only the first %,d rows are shown; the other formats give all.\n", rows.size()));
        }
        return text.toString();
    }

    /** {@code strokes} are the left edge, the joint, the right edge and the filling. */
    private String line(List<String> cells, String strokes) {
        String filling = strokes.substring(3);
        StringJoiner line = new StringJoiner(
                filling + strokes.charAt(1) + filling, strokes.charAt(0) + filling, filling + strokes.charAt(2) + "\n");
        for (int column = 0; column < widths.length; column++) {
            String padding = filling.repeat(Math.max(0, widths[column] - width(cells.get(column))));
            line.add(
                    fields.get(column).type().unwrapped().isNumber()
                            ? padding + cells.get(column)
                            : cells.get(column) + padding);
        }
        return line.toString();
    }

    private static String visible(String text) {
        return CONTROL.matcher(text)
                .replaceAll(control -> Matcher.quoteReplacement(
                        switch (control.group()) {
                            case "\n" -> "\\n";
                            case "\t" -> "\\t";
                            default ->
                                String.format("\\x%02X", (int) control.group().charAt(0));
                        }));
    }

    private static int width(String text) {
        return (int) text.codePoints()
                        .filter(point -> Character.getType(point) != Character.NON_SPACING_MARK)
                        .count()
                + (int) WIDE.matcher(text).results().count();
    }
}
