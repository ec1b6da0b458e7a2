package io.mvwatch.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.HaProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads can be sent again until the right server answers. Writes cannot. */
class BalancedUrlTest {
    private static final String LOSSY = """
            CREATE TABLE src ENGINE = MergeTree ORDER BY id AS SELECT number AS id FROM numbers(5);
            CREATE TABLE copy (id UInt64) ENGINE = MergeTree ORDER BY id;
            CREATE MATERIALIZED VIEW mv TO copy AS SELECT id FROM src""";

    @Test
    void nothingIsWrittenThroughALoadBalancer(@TempDir Path folder) throws IOException {
        TableName view = new TableName("default", "mv");
        try (Sandbox first = Sandbox.start();
                Sandbox second = Sandbox.start();
                HaProxy balancer = HaProxy.before(folder, "", "mode http\nbalance roundrobin", first, second)) {
            List.of(first, second).forEach(server -> server.execute(LOSSY));

            assertThatThrownBy(() -> Repairs.of(balancer.url(), view).apply())
                    .hasMessageContaining("leads to several servers");
            assertThat(List.of(first, second))
                    .allSatisfy(server ->
                            assertThat(server.query("SELECT count() FROM copy")).isEqualTo("0\n"));

            Repairs.of(first.url(), view).assertApplies();
        }
    }
}
