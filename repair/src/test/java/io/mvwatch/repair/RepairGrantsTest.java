package io.mvwatch.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.Access;
import io.mvwatch.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Repairs as a user whom ClickHouse restricts. */
class RepairGrantsTest {
    private static final String SHOP = """
            CREATE DATABASE shop;
            CREATE TABLE shop.orders (day Date, id UInt64) ENGINE = MergeTree ORDER BY id;
            CREATE TABLE shop.daily (day Date, orders UInt64) ENGINE = SummingMergeTree ORDER BY day;
            CREATE TABLE shop.monthly (month Date, orders UInt64) ENGINE = SummingMergeTree ORDER BY month;
            INSERT INTO shop.orders SELECT '2026-03-01', number FROM numbers(10);
            CREATE MATERIALIZED VIEW shop.daily_mv TO shop.daily AS SELECT day, count() AS orders FROM shop.orders GROUP BY day;
            CREATE MATERIALIZED VIEW shop.monthly_mv TO shop.monthly AS SELECT toStartOfMonth(day) AS month, sum(orders) AS orders FROM shop.daily GROUP BY month;
            INSERT INTO shop.orders SELECT '2026-03-02', number FROM numbers(10, 5);
            INSERT INTO shop.daily VALUES ('2026-03-02', 100)""";
    private static final String TOTALS =
            "SELECT (SELECT sum(orders) FROM shop.daily), (SELECT sum(orders) FROM shop.monthly)";

    @Test
    void theDocumentedGrantsSufficeAndAPolicyStopsEveryWrite() throws IOException {
        List<String> grants = Pattern.compile("(?m)^GRANT (.*) TO ")
                .matcher(Files.readString(Path.of("../config/repair-grants.sql")))
                .results()
                .map(grant -> grant.group(1))
                .toList();
        try (Sandbox sandbox = Sandbox.start()) {
            sandbox.execute(SHOP);
            Repairs repairs =
                    Repairs.of(sandbox.url(), new TableName("shop", "daily_mv")).trusting();
            sandbox.restrict(Access.FULL.withGrants(grants));
            repairs.assertApplies();
            assertThat(sandbox.query(TOTALS).strip()).isEqualTo("15\t15");
            assertThat(repairs.undo().good()).isTrue();
            assertThat(sandbox.query(TOTALS).strip()).isEqualTo("115\t115");

            sandbox.restrict(Access.FULL.withRowPolicy("shop", "daily", "day > '2026-03-01'"));
            assertThat(repairs.apply().good()).isFalse();
            sandbox.restrict(Access.FULL);
            assertThat(sandbox.query(TOTALS).strip()).isEqualTo("115\t115");
        }
    }
}
