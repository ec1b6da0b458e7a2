package io.mvwatch.checks.check.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SandboxExtension.class)
class SingleViewTest {
    @ParameterizedTest(name = "{0}: {3}")
    @CsvFileSource(resources = "views.psv", delimiter = '|', quoteCharacter = '"')
    void judges(String expected, String columns, String engine, String query, TestDatabase database) {
        database.execute(Definitions.RIDES + "CREATE TABLE target (" + columns + ") ENGINE = " + engine
                + "; CREATE MATERIALIZED VIEW mv TO target AS " + query
                + " SETTINGS allow_materialized_view_with_bad_select = 1");

        assertThat(Definitions.alarms(database, "mv")).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0} into {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            uniqState(toUInt32(1))             | AggregateFunction(uniq, UInt64)
            uniqState(1)                       | AggregateFunction(uniqExact, UInt8)
            uniqState(toNullable(1))           | AggregateFunction(uniq, UInt8)
            uniqState(toLowCardinality('a'))   | AggregateFunction(uniq, String)
            uniqArrayState([1])                | AggregateFunction(uniq, UInt8)
            countIfState(1)                    | AggregateFunction(count)
            sumIfState(toUInt32(1), 1)         | AggregateFunction(sum, UInt32)
            sumState(toDecimal32(1, 2))        | AggregateFunction(sum, Decimal(8, 2))
            sumState(true)                     | AggregateFunction(sum, UInt8)
            quantileState(0.5)(1)              | AggregateFunction(quantiles(0.9, 0.1), UInt8)
            maxState(now('UTC'))               | AggregateFunction(max, DateTime)
            sum(1)                             | AggregateFunction(sum, UInt8)
            sumState(1)                        | UInt64
            """)
    void refusesTheStatesThatClickHouseRefuses(String value, String type, TestDatabase database) {
        String given =
                database.query("SELECT toTypeName(" + value + ") FORMAT TSVRaw").strip();
        boolean refused =
                catchThrowable(() -> database.query("SELECT ignore(CAST(" + value + ", " + Quoting.string(type) + "))"))
                        != null;

        assertThat(StateTypes.cannotConvert(TypeResolver.parse(given), TypeResolver.parse(type)))
                .isEqualTo(refused);
    }
}
