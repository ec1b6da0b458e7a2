package io.mvwatch.agent.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/** Loads the classes that commands need, for the launcher to archive them. It contacts nothing. */
public final class TrainingRun {
    private static final String SCRIPT = """
            CREATE TABLE rides (ts DateTime, dock LowCardinality(String), rider UInt32, cents UInt32)
              ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (dock, ts);
            CREATE TABLE daily (day Date, dock String, cents UInt64, riders AggregateFunction(uniq, UInt32))
              ENGINE = SummingMergeTree ORDER BY (day, dock);
            INSERT INTO rides SELECT now(), concat('dock', toString(number % 2)), number, 5 FROM numbers(4);
            CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT toDate(ts) AS day, dock, sum(cents) AS cents, uniqState(rider) AS riders
              FROM rides WHERE dock != '' GROUP BY day, dock;
            INSERT INTO rides VALUES ('2026-01-01 00:00:00', 'east', 1, 100);
            SELECT dock, cents FROM daily FINAL ORDER BY dock;
            """;
    /** What an audit needs cannot be run without a server. */
    private static final Pattern LOADED_WHOLE = Pattern.compile(
            "(io/mvwatch/(engine|checks|agent)|com/clickhouse/client/api|org/apache/hc/(client5|core5)/http(?!.*(nio|[aA]sync|2)))/.*\\.class");

    private TrainingRun() {}

    /** Takes a folder in which it may write. */
    public static void main(String[] arguments) throws IOException {
        String script =
                Files.writeString(Path.of(arguments[0], "1.sql"), SCRIPT).toString();
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Main.run(nowhere, nowhere, "--help");
        Main.run(nowhere, nowhere, "sql", script);
        Files.writeString(
                Path.of(arguments[0], "2.sql"),
                "TRUNCATE TABLE daily; ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, uniq(rider) AS cents FROM rides GROUP BY day, dock");
        Main.run(nowhere, nowhere, "check", arguments[0], "--from", "2.sql", "--format", "json");
        try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
            jar.stream()
                    .map(JarEntry::getName)
                    .filter(LOADED_WHOLE.asMatchPredicate())
                    .forEach(TrainingRun::load);
        }
    }

    private static void load(String file) {
        try {
            Class.forName(
                    file.replaceFirst("\\.class$", "").replace('/', '.'), false, TrainingRun.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError optional) {
            // It needs a library that mvwatch does not ship.
        }
    }
}
