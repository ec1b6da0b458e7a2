package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.SchemaReader;
import io.mvwatch.checks.catalog.ServerDescriber;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.List;

/** Runs the definition checks on what a test has created in its database. */
final class Definitions {
    static final String RIDES = """
            CREATE TABLE rides (id UInt64, ts DateTime('UTC'), dock String, rider UInt32, cents UInt32, km Float64, tags Array(String))
            ENGINE = MergeTree ORDER BY id;
            CREATE TABLE docks (dock String, borough String, zone String) ENGINE = MergeTree ORDER BY dock;
            """;

    private Definitions() {}

    static List<Finding> findings(TestDatabase database, String view) {
        return findings(database.url(), new TableName(database.name(), view));
    }

    static List<Finding> findings(String url, TableName view) {
        try (Connection connection = Connection.open(ConnectionSettings.of(url, null, null))) {
            Schema schema = new SchemaReader(connection).read(omission -> {});
            return new DefinitionCheck(new Lineage(schema), new ServerDescriber(connection))
                    .issues(schema.view(view).orElseThrow()).stream()
                            .map(DefinitionIssue::finding)
                            .toList();
        }
    }

    /** Such as "warning block-dependent/having", without the notes; "quiet" if there is nothing else. */
    static String alarms(TestDatabase database, String view) {
        List<String> alarms = findings(database, view).stream()
                .filter(finding -> finding.severity() != Severity.INFO)
                .map(finding ->
                        finding.severity().label() + " " + finding.code().label()
                                + (finding.subject().isEmpty()
                                        ? ""
                                        : "/" + finding.subject().replace(database.name() + ".", "")))
                .toList();
        return alarms.isEmpty() ? "quiet" : String.join(", ", alarms);
    }

    /** The statements on the further lines of the worst finding's advice. */
    static String correctedDdl(TestDatabase database, String view) {
        String advice = findings(database, view).get(0).advice();
        return advice.substring(advice.indexOf('\n') + 1);
    }
}
