package io.mvwatch.migrations.files;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The definitions of a live server, as statements. No row of a user's table is read. */
public record ServerSchema(List<Step> steps, String name, ZoneId zone) {
    /** Databases of other engines stand for other systems, and listing their tables would contact those. */
    private static final String DATABASES = """
            SELECT name FROM system.databases
            WHERE engine IN ('Atomic', 'Ordinary', 'Replicated', 'Shared', 'Memory', 'Overlay') AND lower(name) NOT IN ('system', 'information_schema')""";

    private static final String TABLES = """
            SELECT database, name, create_table_query AS ddl FROM system.tables
            WHERE database IN (%s) AND NOT startsWith(name, '.inner') AND NOT startsWith(name, '.tmp') ORDER BY database, name""";
    private static final String FUNCTIONS =
            "SELECT '' AS database, name, create_query AS ddl FROM system.functions WHERE create_query != '' ORDER BY name";
    private static final Pattern WORD = Pattern.compile("`[^`]*+`|\\w++");
    private static final Pattern BEFORE_TABLE = Pattern.compile("(?i)TABLE|FROM|JOIN|(dict|join)(Get|Has)\\w*");
    private static final int DATABASES_AT_ONCE = 1_000;

    private record Database(String name) {}

    private record Stored(String database, String name, String ddl) {}

    public static ServerSchema read(ConnectionSettings settings) {
        try (Connection connection = Connection.open(settings)) {
            List<String> databases = connection.rows(DATABASES, Database.class).stream()
                    .map(database -> Quoting.string(database.name()))
                    .toList();
            List<Stored> definitions = new ArrayList<>(connection.rows(FUNCTIONS, Stored.class));
            Lists.partition(databases, DATABASES_AT_ONCE)
                    .forEach(some -> definitions.addAll(
                            connection.rows(TABLES.formatted(String.join(", ", some)), Stored.class)));
            String server = connection.endpoint().toString();
            return new ServerSchema(
                    inOrder(definitions.stream()
                            .map(stored -> step(server, stored))
                            .toList()),
                    server,
                    connection.zone());
        }
    }

    private static Step step(String server, Stored stored) {
        if (stored.ddl().isEmpty()) {
            throw new MigrationException(server + " does not show the definition of " + stored.database() + "."
                    + stored.name() + ": give the user the SHOW COLUMNS grant.");
        }
        Step step = Step.of(
                server, Sql.split(stored.ddl()).get(0), stored.database().isEmpty() ? "default" : stored.database());
        return new Step(
                new Location("the definition of " + stored.name() + " on " + server, 0),
                step.text(),
                step.database(),
                step.subject(),
                step.parsed(),
                step.unreadable());
    }

    /** Functions come first, and each other definition after those that its text names. */
    private static List<Step> inOrder(List<Step> steps) {
        ListMultimap<String, Integer> byName = ArrayListMultimap.create();
        IntStream.range(0, steps.size())
                .forEach(index -> Optional.ofNullable(steps.get(index).subject())
                        .ifPresent(name -> byName.put(name.toString(), index)));
        Traverser<Integer> dependencies = Traverser.forGraph(index -> namesIn(steps.get(index))
                .flatMap(name -> byName.get(name).stream())
                .toList());
        return Streams.stream(dependencies.depthFirstPostOrder(
                        IntStream.range(0, steps.size()).boxed().toList()))
                .map(steps::get)
                .toList();
    }

    /** Each two words in a row as a database and a table, and each word that stands where a table does. A dictionary names its source in strings. */
    private static Stream<String> namesIn(Step step) {
        List<String> words = WORD.matcher(step.text())
                .results()
                .map(word -> word.group().replace("`", ""))
                .toList();
        return IntStream.range(1, words.size())
                .boxed()
                .flatMap(index -> Stream.of(
                        words.get(index - 1) + "." + words.get(index),
                        BEFORE_TABLE.matcher(words.get(index - 1)).matches()
                                ? step.database() + "." + words.get(index)
                                : ""));
    }
}
