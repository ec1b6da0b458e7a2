package io.mvwatch.engine.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.engine.aggregate.Accumulator;
import io.mvwatch.engine.aggregate.AggregateFunction;
import io.mvwatch.engine.aggregate.StateColumns;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NativeReaderTest {
    private static final String EVERY_TYPE = """
        SELECT toInt8(number * 37), toUInt8(number * 37), toInt16(-number * 999), toUInt16(number * 999), toInt32(-number), toUInt32(-number), -number,
          bitNot(number), toInt128(-number) * 9999999999999999999, bitNot(toUInt256(number)), number / 7, toFloat32(number / 7), toDecimal32(-number / 8, 3),
          toDecimal64(number / 8, 3), toDecimal128(-number / 8, 20), toDecimal256(number, 40), number % 2 = 0 AND true, repeat('é', number % 200), toFixedString(toString(number % 99), 3),
          toDate(number * 999), toDate32('1969-12-20') + number % 99, toDateTime(4000000000 + number), toDateTime64(-number / 8, 3, 'Asia/Tokyo'),
          reinterpretAsUUID(MD5(toString(number))), toIPv4(toUInt32(-number)), toIPv6(concat('1::', toString(number % 99))), CAST(number % 2 - 1, 'Enum8(\\'a\\' = -1, \\'b\\' = 0)'),
          NULL, nullIf(number % 3, 0), toLowCardinality(toString(number)), toLowCardinality(nullIf(toString(number % 3), '0')), range(number % 4), [], tuple(),
          CAST(arrayMap(x -> toString(x), range(number % 3)), 'Array(LowCardinality(String))'), CAST([], 'Array(LowCardinality(String))') AS none, (number, [[toLowCardinality('a')]]),
          CAST(map(toString(number % 5), nullIf(number, 1)), 'Map(LowCardinality(String), Nullable(UInt64))'), CAST(number, 'SimpleAggregateFunction(sum, UInt64)'), toIntervalDay(number)
        """;
    private static final String STATES =
            "SELECT countState(), sumState(nullIf(number, 1)), avgState(number), argMaxState(toString(number), number), uniqState(number), uniqExactState(number % 50)"
                    + ", sumMapState([number % 4], [number]), sumMapState(map(toString(number % 4), number)), sumForEachState(range(number % 4))"
                    + ", groupArrayState(toString(number)), uniqCombinedState(number), uniqCombined64State(toString(number % 5))"
                    + ", quantileDeterministicState(0.9)(toFloat32(number), number), quantilesTimingState(0.1, 0.9)(number * 99), quantileTimingWeightedState(number * 99, 2)"
                    + ", quantileTimingWeightedState(number * 99, 50), quantileExactWeightedState(number, 3), quantileBFloat16State(number / 7), quantileDDState(0.5, 0.25)(number % 3)"
                    + ", groupBitmapState(number * 5000000000), groupBitmapState(toUInt32(number * 999)), groupBitmapState(number % 5), groupArrayState(reinterpretAsUUID(MD5(toString(number))))"
                    + " FROM numbers(300) GROUP BY number % 3 ORDER BY number % 3";

    @Test
    void readsEveryTypeAcrossBlocks() {
        String sql = EVERY_TYPE + " FROM numbers(1000) SETTINGS max_block_size = 400";
        List<Block> blocks = read(bytes(sql));
        assertThat(blocks).hasSizeGreaterThan(1);
        assertThat(blocks.stream().flatMap(NativeReaderTest::lines))
                .containsExactlyElementsOf(
                        SandboxExtension.shared().query(sql, "TSV").lines().toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JSON",
                "JSON(max_dynamic_paths = 1, max_dynamic_types = 1, n UInt16, `t.u` Array(LowCardinality(String)))"
            })
    void readsJsonDynamicAndVariant(String json) {
        String sql = """
            SELECT CAST(concat('{"n":', toString(number), ',"k', toString(number % 4), '":',
                    ['1.5', '"a"', '[1,"b"]', '[{"x":{"y":[null,2]}}]', '"2020-01-02 03:04:05.6"', 'null', 'true'][number % 7 + 1], '}'), TYPE) AS j,
                JSONAllPathsWithTypes(j), [j], toNullable(j), j.k1, if(number % 2 = 0, number, 'a'), NULL::Dynamic,
                [(toDecimal32(1, 2), map(reinterpretAsUUID(MD5('a')), 'b'::Enum8('b' = -1)))::Dynamic(max_types = 0), toDateTime(number, 'Asia/Tokyo')::Dynamic(max_types = 0)]
            FROM numbers(60) SETTINGS max_block_size = 25""".replace("TYPE", Quoting.string(json));
        assertThat(read(bytes(sql)).stream().flatMap(NativeReaderTest::lines))
                .containsExactlyElementsOf(
                        SandboxExtension.shared().query(sql, "TSV").lines().toList());
    }

    @Test
    void readsStatesThatFinishAsInClickHouse() {
        Block states = read(bytes(STATES)).get(0);
        Block finished = new Block(List.of(), List.of(), states.rows());
        for (Field field : states.fields()) {
            AggregateFunction finisher = StateColumns.finisher((AggregateFunctionType) field.type());
            Accumulator accumulator = finisher.accumulator();
            accumulator.add(List.of(states.column(field.name())), Rows.range(0, states.rows()), states.rows());
            finished = finished.with(new Field(field.name(), finisher.resultType()), accumulator.result(states.rows()));
        }
        assertThat(lines(finished))
                .containsExactlyElementsOf(SandboxExtension.shared()
                        .query(STATES.replace("State", ""), "TSV")
                        .lines()
                        .toList());
    }

    @Test
    void declinesAStateItCannotRead() {
        assertThatThrownBy(() -> read(bytes("SELECT entropyState(1)")))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("entropy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"uniqCombinedState(number)", "sumMapState([1], [toUInt8(200)])"})
    void declinesAStateThatHasLostItsDetail(String state) {
        assertThatThrownBy(() -> read(bytes("SELECT " + state + " FROM numbers(20000)")))
                .isInstanceOf(UnsupportedException.class);
    }

    @Test
    void failsWhereverABlockIsCut() {
        byte[] whole =
                bytes("SELECT number, toLowCardinality('a'), ['b'], uniqState(number) FROM numbers(3) GROUP BY number");
        for (int length = 1; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(cut)).isInstanceOf(ExecutionException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\r\n__exception__\r\nabcdefghijklmnop\r\n"})
    void reportsTheErrorThatAServerAppends(String marker) {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        stream.writeBytes(bytes("SELECT 1"));
        stream.writeBytes(
                (marker + "Code: 241. DB::Exception: Memory limit exceeded\n").getBytes(StandardCharsets.UTF_8));
        assertThatThrownBy(() -> read(stream.toByteArray()))
                .isInstanceOf(ExecutionException.class)
                .hasMessageContaining("Memory limit exceeded");
    }

    @Test
    void refusesAnAbsurdNumberOfRows() {
        assertThatThrownBy(() -> read(HexFormat.of().parseHex("01ffffffffff7f0161")))
                .isInstanceOf(LimitException.class);
    }

    @Test
    void raisesOnlyEngineErrorsOnDamagedStreams() {
        Random random = new Random(7);
        for (String sql : List.of(EVERY_TYPE + " FROM numbers(4)", STATES)) {
            byte[] whole = bytes("SELECT * FROM (" + sql + ")");
            int refused = 0;
            for (int round = 0; round < 3000; round++) {
                byte[] damaged = whole.clone();
                for (int left = 1 + random.nextInt(3); left > 0; left--) {
                    damaged[random.nextInt(damaged.length)] = (byte) (random.nextBoolean() ? random.nextInt() : -1);
                }
                try {
                    read(damaged).forEach(Block::flat);
                } catch (EngineException expected) {
                    refused++;
                }
            }
            assertThat(refused).isPositive();
        }
    }

    private static byte[] bytes(String sql) {
        return SandboxExtension.shared().queryBytes(sql, "Native");
    }

    private static List<Block> read(byte[] bytes) {
        return new NativeReader(new ByteArrayInputStream(bytes)).toList();
    }

    private static Stream<String> lines(Block block) {
        List<ValueWriter> writers = IntStream.range(0, block.columns().size())
                .mapToObj(index ->
                        ValueWriter.of(block.type(index), block.column(index), TextForm.ESCAPED, ZoneOffset.UTC))
                .toList();
        return IntStream.range(0, block.rows())
                .mapToObj(
                        row -> writers.stream().map(writer -> writer.text(row)).collect(Collectors.joining("\t")));
    }
}
