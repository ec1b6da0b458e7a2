package io.mvwatch.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxLifecycleTest {
    @Test
    void keepsDataPortAndConfigurationAcrossACrash() throws Exception {
        SandboxOptions options = SandboxOptions.defaults()
                .withPassword("se:cret")
                .withServerConfig("<clickhouse><macros><shard>one</shard></macros></clickhouse>");
        Path directory;
        try (Sandbox sandbox = Sandbox.start(options)) {
            directory = sandbox.directory();
            sandbox.execute("CREATE DATABASE d; CREATE TABLE d.t ENGINE = MergeTree ORDER BY n AS SELECT 7 AS n");
            sandbox.kill();
            assertThatThrownBy(() -> sandbox.query("SELECT 1")).isInstanceOf(SandboxException.class);
            sandbox.restart();
            assertThat(sandbox.query("SELECT n, getMacro('shard') FROM d.t")).isEqualTo("7\tone\n");
            try (Connection connection = sandbox.connect("auditor", "se:cret")) {
                assertThat(connection.createStatement().executeQuery("SELECT 1").next())
                        .isTrue();
            }
            assertThatThrownBy(() -> ClickHouse.at(sandbox.url()).query("SELECT 1"))
                    .hasMessageContaining("AUTHENTICATION_FAILED");
        }
        assertThat(directory).doesNotExist();
    }

    @Test
    void enforcesGrantsProfilesAndRowPolicies() {
        try (Sandbox sandbox = Sandbox.start()) {
            sandbox.execute("""
                    CREATE DATABASE d;
                    CREATE TABLE d.open ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(10);
                    CREATE TABLE d.closed AS d.open""");

            sandbox.restrict(Access.FULL
                    .withGrants(List.of("SELECT ON d.open"))
                    .withRowPolicy("d", "open", "n < 3")
                    .withSetting("max_block_size", 77)
                    .withConstraint("max_block_size", "max", 100));

            assertThat(sandbox.query("SELECT count(), getSetting('max_block_size') FROM d.open"))
                    .isEqualTo("3\t77\n");
            assertThatThrownBy(() -> sandbox.query("SELECT * FROM d.closed")).hasMessageContaining("ACCESS_DENIED");
            assertThatThrownBy(() -> sandbox.query("SELECT 1 SETTINGS max_block_size = 101"))
                    .hasMessageContaining("SETTING_CONSTRAINT_VIOLATION");
            sandbox.restrict(Access.FULL);
            assertThat(sandbox.query("SELECT count() FROM d.open")).isEqualTo("10\n");
        }
    }

    @Test
    void aBadConfigurationIsNamed() {
        assertThatThrownBy(() -> Sandbox.start(SandboxOptions.defaults().withServerConfig("<clickhouse>")))
                .hasMessageStartingWith("The sandbox's ClickHouse did not start: ");
    }

    @Test
    void leavesNothingBehindWhenTheJvmIsKilled() throws Exception {
        Process owner = owner().start();
        Path directory = Path.of(owner.inputReader().readLine());
        List<ProcessHandle> children = owner.descendants().toList();
        assertThat(children).hasSize(2);
        assertThat(directory).exists();
        owner.destroyForcibly();
        for (ProcessHandle child : children) {
            child.onExit().get(60, TimeUnit.SECONDS);
        }
        assertThat(directory).doesNotExist();
    }

    @Test
    void saysWhatToInstallWithoutNode(@TempDir Path empty) throws Exception {
        ProcessBuilder builder = owner();
        builder.environment().put("PATH", empty.toString());
        builder.environment().put("XDG_CACHE_HOME", empty.toString());
        assertThat(builder.start().inputReader().lines())
                .singleElement()
                .asString()
                .contains("needs Node.js 18");
    }

    private static ProcessBuilder owner() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Owner.class.getName());
    }

    /** A JVM that holds a sandbox until it is killed. */
    static final class Owner {
        public static void main(String[] arguments) throws Exception {
            try (Sandbox sandbox = Sandbox.start()) {
                System.out.println(sandbox.directory());
                System.in.read();
            } catch (SandboxException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
