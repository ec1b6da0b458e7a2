package io.mvwatch.migrations.check;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.compare.Scratch;
import io.mvwatch.migrations.files.MigrationException;
import io.mvwatch.migrations.files.Migrations;
import io.mvwatch.migrations.files.Step;
import io.mvwatch.migrations.rows.Batch;
import io.mvwatch.migrations.rows.Cutoffs;
import io.mvwatch.migrations.rows.Feed;
import io.mvwatch.migrations.rows.SuppliedRows;
import io.mvwatch.migrations.run.DryRun;
import io.mvwatch.migrations.run.Renames;
import io.mvwatch.migrations.run.Snapshot;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The runs that a check compares. Each has its own engine, and all get the same rows. */
final class Runs {
    final Migrations migrations;
    final List<Step> steps;
    final Renames renames;
    final Scratch scratch = new Scratch();
    /** The older schema with the history. */
    final DryRun old;
    /** The new schema, with rows that came only after all migrations. */
    final DryRun fresh;

    final Snapshot before;
    final Snapshot after;
    final Feed feedBefore;
    final Feed feedAfter;

    private final Clock clock;
    private final List<Batch> history;
    private @Nullable DryRun migrated;

    Runs(Migrations migrations, CheckOptions options) {
        this.migrations = migrations;
        steps = migrations.steps();
        renames = new Renames(steps);
        ZoneId zone = options.clock().getZone();
        // At noon the newest rows of the history lie in the day on which the migrations run.
        Instant noon =
                LocalDate.now(options.clock()).atTime(12, 30).atZone(zone).toInstant();
        clock = Clock.fixed(
                migrations.hasHistory()
                        ? Cutoffs.latest(steps, zone).orElse(noon)
                        : Cutoffs.latest(steps, zone).filter(noon::isBefore).orElse(noon),
                zone);
        old = new DryRun(migrations, renames, clock);
        before = old.snapshot();
        fresh = new DryRun(migrations, renames, clock);
        fresh.migrate();
        after = fresh.snapshot();
        feedBefore =
                new Feed(List.of(before.lineage(), after.lineage()), before.stored(), steps, options.rows(), clock);
        feedAfter =
                new Feed(List.of(after.lineage(), before.lineage()), after.stored(), List.of(), options.rows(), clock);
        options.rows().forEach(this::requireTable);
        history = feedBefore.past();
        old.watchAnew();
        old.feed(history, before);
    }

    List<Batch> history() {
        return history;
    }

    /** The run that had the history before the migrations. */
    DryRun migrated() {
        if (migrated == null) {
            migrated = withHistory();
            migrated.watchAnew();
            migrated.migrate();
            migrated.flush(after);
        }
        return migrated;
    }

    /** Another engine with the older schema and the history. */
    DryRun withHistory() {
        DryRun run = new DryRun(migrations, renames, clock);
        run.feed(history, before);
        return run;
    }

    /** The view that this one was: of the same name, or else the one view that it replaces between its tables. */
    Optional<MaterializedView> predecessor(MaterializedView view) {
        return renames.backFrom(view.name()).stream()
                .flatMap(name -> before.view(name).stream())
                .findFirst()
                .or(() -> {
                    List<MaterializedView> replaced = before.writers(after.target(view)).stream()
                            .filter(other ->
                                    after.view(other.name()).isEmpty() && Objects.equals(other.source(), view.source()))
                            .toList();
                    long successors = after.writers(after.target(view)).stream()
                            .filter(other -> before.view(other.name()).isEmpty())
                            .count();
                    return replaced.size() == 1 && successors == 1 ? Optional.of(replaced.get(0)) : Optional.empty();
                });
    }

    /** Whether any of the rows that reach a view are the user's own. */
    boolean getsSuppliedRows(MaterializedView view) {
        return view.source() != null && after.above(view.source()).stream().anyMatch(feedAfter::isSupplied);
    }

    private void requireTable(SuppliedRows file) {
        if (!feedBefore.takes(file) && !feedAfter.takes(file)) {
            throw new MigrationException(
                    "--insert " + file.table() + " names no table that views read and no view writes"
                            + (feedAfter.tables().isEmpty()
                                    ? "."
                                    : ": give one of "
                                            + feedAfter.tables().stream()
                                                    .limit(20)
                                                    .map(TableName::toString)
                                                    .collect(joining(", "))
                                            + "."));
        }
    }
}
