package io.mvwatch.engine.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryRunnerTest {
    private static final List<Field> FIELDS =
            List.of(new Field("a", Types.INT64), new Field("b", Types.INT64), new Field("c", Types.STRING));
    private static final Block ROWS = new Block(
            FIELDS, List.of(LongColumn.of(1, 2, 0), LongColumn.of(10, 20, 30), StringColumn.of("x", "y", "x")), 3);

    private final List<String> events = new ArrayList<>();
    private final QueryRunner runner =
            new QueryRunner(new RecordingCatalog(), new Environment(ZoneId.of("UTC"), Instant.EPOCH, "shop"), 1 << 20);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
      SELECT a FROM (SELECT * FROM (SELECT a, b + 1 AS d, c FROM t)) | read shop.t [a], close
      SELECT count() FROM t FINAL                                    | read shop.t [] FINAL, close
      SELECT s FROM (SELECT sum(a) AS s, max(b) FROM t GROUP BY c)   | read shop.t [c, a], close
      SELECT a FROM (SELECT a, b FROM t UNION ALL SELECT b, a FROM u) | read shop.t [a], close, read shop.u [b], close
      SELECT t.a FROM t JOIN other.u USING (b)                       | read other.u [b], close, read shop.t [a, b], close
      SELECT a FROM t LIMIT 1                                        | read shop.t [a], close
      """)
    void readsOnlyTheColumnsItNeedsAndOneTableAtATime(String sql, String expected) {
        run(sql);
        assertThat(String.join(", ", events)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT intDiv(b, a) FROM t",
                "SELECT sum(intDiv(b, a)) FROM t",
                "SELECT 1 FROM t JOIN numbers(2) AS n ON intDiv(b, a) = toInt64(number)"
            })
    void closesItsTableWhenItFails(String sql) {
        assertThatThrownBy(() -> run(sql)).isInstanceOf(ExecutionException.class);
        assertThat(events).hasSize(2).last().isEqualTo("close");
    }

    @Test
    void describesWithoutReading() {
        assertThat(runner.describe(
                        Sql.query("SELECT c, (SELECT max(a) FROM u) AS m, 1 IN (SELECT a FROM u) AS i FROM t")))
                .containsExactly(FIELDS.get(2), new Field("m", Types.INT64.nullable()), new Field("i", Types.UINT8));
        assertThat(events).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count() FROM (SELECT number FROM system.numbers GROUP BY number)",
                "SELECT count() FROM (SELECT DISTINCT number FROM system.numbers)",
                "SELECT uniqExact(number) FROM system.numbers",
                "SELECT number FROM system.numbers ORDER BY number",
                "SELECT count() OVER (ORDER BY number) FROM system.numbers",
                "SELECT 1 IN (SELECT number FROM system.numbers)",
                "SELECT 1 FROM numbers(1) AS a JOIN system.numbers AS b USING (number)",
                "SELECT number FROM system.numbers"
            })
    void refusesToPassItsMemoryLimit(String sql) {
        assertThatThrownBy(() -> run(sql))
                .isInstanceOf(LimitException.class)
                .hasMessageContaining("memory limit of 1 MiB");
    }

    @Test
    void computesASharedAliasOnce() {
        String doublings = IntStream.range(0, 60)
                .mapToObj(i -> "x" + i + " + x" + i + " AS x" + (i + 1))
                .collect(Collectors.joining(", "));
        assertThat(run("WITH a AS x0, " + doublings + " SELECT x60 FROM t")
                        .column(0)
                        .getLong(0))
                .isEqualTo(1L << 60);
    }

    @Test
    void refusesDefinitionsThatExpandWithoutEnd() {
        String chain = IntStream.range(0, 3000)
                .mapToObj(i -> "x" + i + " + 1 AS x" + (i + 1))
                .collect(Collectors.joining(", "));
        String doubling = IntStream.range(0, 60)
                .mapToObj(i -> "t" + (i + 1) + " AS (SELECT * FROM t" + i + " UNION ALL SELECT * FROM t" + i + ")")
                .collect(Collectors.joining(", "));
        for (String sql : List.of(
                "WITH a AS x0, " + chain + " SELECT x3000 FROM t",
                "WITH " + doubling + " SELECT * FROM t60",
                "WITH x -> f(x) AS f SELECT f(1)")) {
            assertThatThrownBy(() -> run(sql)).isInstanceOf(LimitException.class);
        }
    }

    @Test
    void callsUserDefinedFunctionsWithoutCapturingNames() {
        Block result = run("SELECT arrayMap(x -> addToEach(x)[2], [a]) FROM t");
        assertThat(result.column(0).value(1)).isEqualTo(List.of(202L));
    }

    @Test
    void compilesAnExpressionForBlocks() {
        CompiledExpression sum = runner.compile(Sql.expression("b + length(c)"), FIELDS);
        assertThat(sum.inputs()).containsExactly("b", "c");
        assertThat(sum.type()).isEqualTo(Types.INT64);
        assertThat(sum.evaluate(ROWS).getLong(2)).isEqualTo(31);
        assertThat(sum.deterministic()).isTrue();
        assertThat(runner.compile(Sql.expression("now() + 1"), FIELDS).deterministic())
                .isFalse();
        assertThatThrownBy(() -> runner.compile(Sql.expression("sum(a)"), FIELDS))
                .hasMessageContaining("aggregate function sum");
    }

    private Block run(String sql) {
        return runner.run(Sql.query(sql)).toBlock();
    }

    /** Has the same rows under every name, and notes what is read and closed. */
    private final class RecordingCatalog implements Catalog {
        @Override
        public Table table(TableName name) {
            return new Table() {
                @Override
                public List<Field> columns() {
                    return FIELDS;
                }

                @Override
                public BlockStream read(List<String> columns, boolean isFinal) {
                    events.add("read " + name + " " + columns + (isFinal ? " FINAL" : ""));
                    return new Pieces(
                            List.of(() -> BlockStream.of(List.of(ROWS.select(columns)))),
                            () -> events.add("close"),
                            Pieces.ROWS);
                }
            };
        }

        @Override
        public Optional<Expression.Lambda> function(String name) {
            return name.equals("addToEach")
                    ? Optional.of((Expression.Lambda) Sql.expression("n -> arrayMap(x -> x + n, [100, 200])"))
                    : Optional.empty();
        }
    }
}
