package io.mvwatch.checks.check.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.util.concurrent.Uninterruptibles;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.SchemaReader;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** Runs rounds of the cheap checks on one database as the agent does, with its memory passing through JSON. */
public final class Watcher {
    private static final JsonMapper JSON =
            JsonMapper.builder().addModule(new JavaTimeModule()).build();
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final String url;
    private final String database;
    private final SystemCheckOptions options;
    private SystemCheckState memory = SystemCheckState.NONE;

    public Watcher(TestDatabase database, SystemCheckOptions options) {
        this(database.url(), database.name(), options);
    }

    public Watcher(String url, String database, SystemCheckOptions options) {
        this.url = url;
        this.database = database;
        this.options = options;
    }

    public TableName name(String table) {
        return new TableName(database, table);
    }

    public SystemCheckResults round() {
        try (Connection connection = Connection.open(ConnectionSettings.of(url, null, null))) {
            Schema schema = new SchemaReader(connection).read(omission -> {});
            List<MaterializedView> views = schema.views().stream()
                    .filter(view -> view.name().database().equals(database))
                    .toList();
            SystemCheckResults systemChecks =
                    SystemCheckResults.read(connection, new Lineage(schema), views, options, memory, true);
            memory = JSON.readValue(JSON.writeValueAsString(systemChecks.memory()), SystemCheckState.class);
            return systemChecks;
        } catch (JsonProcessingException unwritable) {
            throw new AssertionError(unwritable);
        }
    }

    public List<Finding> findings(String view) {
        return round().findings().get(name(view));
    }

    /** Runs rounds until one passes the test. */
    public SystemCheckResults until(Predicate<SystemCheckResults> wanted) {
        Instant deadline = Instant.now().plus(PATIENCE);
        SystemCheckResults systemChecks = round();
        while (!wanted.test(systemChecks)) {
            assertThat(Instant.now())
                    .as("still waiting, after %s", systemChecks)
                    .isBefore(deadline);
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
            systemChecks = round();
        }
        return systemChecks;
    }

    public Finding untilFinding(String view, FindingCode code, Severity severity, String inSummary) {
        Predicate<Finding> wanted = finding -> finding.code() == code
                && finding.severity() == severity
                && finding.summary().contains(inSummary);
        return until(systemChecks ->
                        systemChecks.findings().get(name(view)).stream().anyMatch(wanted))
                .findings()
                .get(name(view))
                .stream()
                .filter(wanted)
                .findFirst()
                .orElseThrow();
    }

    public SystemCheckResults untilQuiet(String view) {
        return until(systemChecks -> systemChecks.findings().get(name(view)).isEmpty());
    }

    /** Runs rounds for a while, none of which may have a finding. */
    public void staysQuiet(Duration time) {
        Instant end = Instant.now().plus(time);
        until(systemChecks -> {
            assertThat(systemChecks.findings().values()).allMatch(List::isEmpty);
            assertThat(systemChecks.abandoned()).isEmpty();
            return Instant.now().isAfter(end);
        });
    }

    /** The statement on the last line of a finding's advice. */
    public static String advisedStatement(Finding finding) {
        return finding.advice().substring(finding.advice().lastIndexOf('\n') + 1);
    }
}
