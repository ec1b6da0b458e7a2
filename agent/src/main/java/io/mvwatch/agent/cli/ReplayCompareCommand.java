package io.mvwatch.agent.cli;

import io.mvwatch.checks.clickhouse.ConnectionSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code mvwatch replay-compare}. */
@Command(
        name = "replay-compare",
        sortOptions = false,
        description = "Replays inserts through the reference engine and prints expected beside actual, key by key.")
final class ReplayCompareCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Option(names = "--view", paramLabel = "D.V", description = "With --url: the view to replay.")
    private @Nullable String view;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "With --url: the first time to replay, in UTC unless it has an offset.")
    private @Nullable Instant from;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "With --url: the time before which to stop.")
    private @Nullable Instant to;

    @Option(
            names = "--schema",
            paramLabel = "FILE",
            description = "Without a server: SQL that creates the tables and views. Repeat it to add a migration.")
    private List<String> schemas = new ArrayList<>();

    @Option(
            names = "--insert",
            paramLabel = "TABLE=FILE",
            arity = "1..*",
            description =
                    "With --schema: one insert, from a CSV, TSV or JSON Lines file. Inserts run in the order given.")
    private List<String> inserts = new ArrayList<>();

    @Option(
            names = "--actual",
            paramLabel = "TABLE=FILE",
            arity = "1..*",
            description = "With --schema: the rows that a table really holds, to compare with those expected.")
    private List<String> actuals = new ArrayList<>();

    @Option(
            names = "--limit",
            paramLabel = "KEYS",
            converter = Converters.Rows.class,
            description = "The most keys to list; all are compared. The default is 200.")
    private long limit = 200;

    @Override
    public Integer call() {
        int keys = (int) Math.min(limit, Integer.MAX_VALUE);
        if (!schemas.isEmpty() && (server.url != null || view != null || from != null || to != null)) {
            throw new Refusal("--schema works without a server: leave out --url, --view, --from and --to.");
        } else if (!schemas.isEmpty()) {
            return new OfflineReplay(keys, spec.commandLine().getOut()).run(schemas, inserts, actuals);
        } else if (server.url == null || !inserts.isEmpty() || !actuals.isEmpty()) {
            throw new Refusal("Give either --url and --view, or --schema with --insert and perhaps --actual.");
        }
        ConnectionSettings settings = server.settings();
        if (view == null) {
            throw new Refusal("No view was named: give --view, as in --view shop.daily_mv.");
        }
        return new OnlineReplay(settings, view, from, to, keys)
                .run(spec.commandLine().getOut());
    }
}
