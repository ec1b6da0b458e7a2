package io.mvwatch.engine.differential;

import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.SandboxOptions;
import org.junit.jupiter.api.Test;

/** Runs the cases under {@code src/test/resources/cluster} on a server whose cluster {@code one} has itself as its only replica. */
class DistributedTest {
    private static final String CLUSTER = """
            <clickhouse><remote_servers><one><shard><replica><host>127.0.0.1</host><port>9000</port></replica></shard></one></remote_servers>
            <tcp_port>9000</tcp_port></clickhouse>""";

    @Test
    void aDistributedTableBehavesAsOnOneNode() throws Exception {
        try (Sandbox server = Sandbox.start(SandboxOptions.defaults().withServerConfig(CLUSTER))) {
            for (ScriptsTest.ScriptCase script : ScriptsTest.cases("/cluster")) {
                try (Twins twins = new Twins(server)) {
                    script.lines().forEach(twins::run);
                    twins.assertAgreed();
                }
            }
        }
    }
}
