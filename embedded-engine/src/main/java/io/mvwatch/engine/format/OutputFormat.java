package io.mvwatch.engine.format;

import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.type.Field;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats in which results are written. All but Pretty are ClickHouse's, byte for byte. */
public enum OutputFormat {
    PRETTY("Pretty(Compact|Space)?(NoEscapes)?(MonoBlock)?"),
    TSV("TSV|TabSeparated"),
    TSV_WITH_NAMES("(TSV|TabSeparated)WithNames"),
    TSV_WITH_NAMES_AND_TYPES("(TSV|TabSeparated)WithNamesAndTypes"),
    CSV("CSV"),
    CSV_WITH_NAMES("CSVWithNames"),
    JSON_EACH_ROW("JSONEachRow|JSONLines|NDJSON|JSONL"),
    NULL("Null");

    private final Pattern names;

    OutputFormat(String names) {
        this.names = Pattern.compile(names, Pattern.CASE_INSENSITIVE);
    }

    public static OutputFormat named(String name) {
        return Stream.of(values())
                .filter(format -> format.names.matcher(name).matches())
                .findFirst()
                .orElseThrow(() -> new UnsupportedException("the output format " + name));
    }

    /** Reads the blocks to their end and hands over the text, some whole lines at a time. */
    public void write(List<Field> fields, BlockStream blocks, ZoneId zone, Consumer<Bytes> output) {
        LineWriter lines = new LineWriter(fields, zone, output);
        switch (this) {
            case PRETTY -> output.accept(Bytes.of(PrettyTable.of(fields, blocks, zone)));
            case TSV -> lines.separated(blocks, TextForm.ESCAPED, 0);
            case TSV_WITH_NAMES -> lines.separated(blocks, TextForm.ESCAPED, 1);
            case TSV_WITH_NAMES_AND_TYPES -> lines.separated(blocks, TextForm.ESCAPED, 2);
            case CSV -> lines.separated(blocks, TextForm.CSV, 0);
            case CSV_WITH_NAMES -> lines.separated(blocks, TextForm.CSV, 1);
            case JSON_EACH_ROW -> lines.objects(blocks);
            case NULL -> blocks.forEach(block -> {});
        }
    }
}
