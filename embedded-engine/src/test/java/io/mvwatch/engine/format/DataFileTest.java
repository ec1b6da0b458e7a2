package io.mvwatch.engine.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.type.Types;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataFileTest {
    private static final ZoneId UTC = ZoneId.of("UTC");
    private static final List<TableColumn> COLUMNS = Stream.of("day Date", "dock String", "trips UInt8")
            .map(column -> column.split(" ", 2))
            .map(parts -> TableColumn.of(new Field(parts[0], TypeResolver.parse(parts[1]))))
            .toList();

    static Stream<Arguments> savedForms() {
        return Stream.of(
                Arguments.of("a.csv", "day,dock,trips\n2026-01-02,\"Süd, 1\",3\n"),
                Arguments.of("a.csv", "\uFEFFday,dock,trips\r\n\r\n2026-01-02,\"Süd, 1\",3\r\n,,\r\n"),
                Arguments.of("a.csv", " Trips ;DOCK;Day;\n3;Süd, 1;2026-01-02;"),
                Arguments.of("a.csv", "\"day\"\t\"dock\"\t\"trips\"\n2026-01-02\t\"Süd, 1\"\t3\n"),
                Arguments.of("a.csv", "day,dock,trips\nDate,String,UInt8\n2026-01-02,\"Süd, 1\",3\n"),
                Arguments.of("a.csv", "day,dock,trips,remark\n2026-01-02,\"Süd, 1\",3,x\n"),
                Arguments.of("a.csv", "2026-01-02,\"Süd, 1\",3\n"),
                Arguments.of("a.csv", "Trips by dock,,\nday,2026-01-05\n\nday,dock,trips\n2026-01-02,\"Süd, 1\",3.0\n"),
                Arguments.of("a.csv", "\uFEFFsep=;\r\nMonthly report\r\nday;dock;trips\r\n2026-01-02;Süd, 1;3,00\r\n"),
                Arguments.of("a.csv", "sep=;\n2026-01-02;Süd, 1;3\n"),
                Arguments.of("a.jsonl", "{\"day\": \"2026-01-02\", \"dock\": \"Süd, 1\", \"trips\": 3.0}"),
                Arguments.of("a.tsv", "day\tdock\ttrips\n\n2026-01-02\tSüd,\\x201\t3\n"),
                Arguments.of("a.txt", "day|dock|trips\n2026-01-02|Süd, 1|3\n"),
                Arguments.of("a.jsonl", "\uFEFF{\"Day\": \"2026-01-02\", \"trips\": 3, \"dock\": \"Süd, 1\"}\r\n\r\n"),
                Arguments.of("-", "[\n  {\"day\": \"2026-01-02\", \"dock\": \"S\\u00fcd, 1\", \"trips\": \"3\"}\n]"));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void everySavedFormGivesTheSameRows(String name, String text) {
        Block rows = new DataFile(name, text.getBytes(StandardCharsets.UTF_8), COLUMNS)
                .read(UTC)
                .block();
        StringBuilder printed = new StringBuilder();
        OutputFormat.TSV.write(rows.fields(), BlockStream.of(List.of(rows)), UTC, printed::append);
        assertThat(printed).hasToString("2026-01-02\tSüd, 1\t3\n");
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                Arguments.of(
                        "day,dock,trips\n\n2026-01-02,\"a\nb\",1\n2026-01-02,a,x\n",
                        "Cannot parse 'x' as UInt8 (line 5, column 3, trips)"),
                Arguments.of("day,dock,trips\n2026-01-02,a,300\n", "300 does not fit UInt8 (line 2, column 3, trips)"),
                Arguments.of("day,dock,trips\n01/02/2026,a,1\n", "write it as YYYY-MM-DD (line 2, column 1, day)"),
                Arguments.of("day,dock,trips\n2026-01-02,a\n", "The row has 2 values instead of 3 (line 2, column 3)"),
                Arguments.of("day,dock,trips\n2026-01-02,\"a,1\n", "Missing closing quote"),
                Arguments.of(
                        "day,dock,trisp\n2026-01-02,a,1\n",
                        "The table has no column \"trisp\", and the file lacks trips"),
                Arguments.of("day,dock,trips,Trips\n2026-01-02,a,1,2\n", "two values for trips"),
                Arguments.of("Monthly report\n2026-01-02,a,1\n", "The first line must name the columns"),
                Arguments.of(
                        "2026-01-02,a,1\nday,dock,trips\n",
                        "so it may be data: remove it, or move it below (line 1, column 1)"),
                Arguments.of(
                        "Report\n\nday,dock,trips\n2026-01-02,a,2.5\n",
                        "2.5 is not written as a whole number, which UInt8 needs (line 4, column 3, trips)"),
                Arguments.of("day,dock,trips\n2026-01-02,a,300.0\n", "300 does not fit UInt8"),
                Arguments.of(
                        "day;dock;trips\n2026-01-02;a;2.000\n", "could have a decimal mark or a thousands separator"),
                Arguments.of("day,dock,trips\n2026-01-02,a,\"2,0\"\n", "has a decimal comma"),
                Arguments.of("day;dock;trips\n2026-01-02;a;1.200,50\n", "has a thousands separator"),
                Arguments.of(
                        "{\"trips\": 1}\n{\"trips\": \"x\"}\n", "Cannot parse 'x' as UInt8 (line 2, column 11, trips)"),
                Arguments.of("{\"trips\": 1}\n{\"trips\": 2", "(line 2, column 12)"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultIsNamedWithItsPlace(String text, String message) {
        assertThatThrownBy(() -> new DataFile("a.csv", text.getBytes(StandardCharsets.UTF_8), COLUMNS).read(UTC))
                .isInstanceOf(ExecutionException.class)
                .hasMessageContaining(message);
    }

    @Test
    void otherEncodingsAreRefusedRatherThanGuessed() {
        byte[] latin = "day,dock,trips\n2026-01-02,Süd,1\n".getBytes(StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> new DataFile("a.csv", latin, COLUMNS).read(UTC))
                .hasMessageContaining("not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1,5 -0,25 | 1.5 -0.25", "1,234 0,5 | 1.234 0.5", "1.234 2 | 1.234 2", "1,5e3 0,125 | 1500 0.125"})
    void decimalCommasAreReadInASemicolonFile(String written, String values) {
        Block rows = distances(written);
        StringBuilder printed = new StringBuilder();
        OutputFormat.TSV.write(rows.fields(), BlockStream.of(List.of(rows)), UTC, printed::append);
        assertThat(printed.toString().lines()).containsExactly(values.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,234 2", "1,234 0.5", "1.234 0,5"})
    void aMarkThatCouldSeparateThousandsIsNotGuessedAt(String written) {
        assertThatThrownBy(() -> distances(written))
                .isInstanceOf(ExecutionException.class)
                .hasMessageContainingAll("thousands separator", "(line 3, column 1, km)");
    }

    private static Block distances(String cells) {
        String text = "km;\n" + cells.replace(" ", ";\n") + ";\n";
        return new DataFile(
                        "a.csv",
                        ("sep=;\n" + text).getBytes(StandardCharsets.UTF_8),
                        List.of(TableColumn.of(new Field("km", Types.FLOAT64))))
                .read(UTC)
                .block();
    }
}
