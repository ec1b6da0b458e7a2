package io.mvwatch.migrations.check;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.files.Location;
import io.mvwatch.migrations.files.Step;
import io.mvwatch.migrations.run.Snapshot;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the new statement that most likely brought a finding about. */
record Blame(List<Step> steps, Snapshot before, Snapshot after) {
    /** Whether a new statement concerns the view, or one above it. */
    boolean touches(MaterializedView view) {
        Set<TableName> names = names(view);
        return steps.stream().anyMatch(step -> !isCosmetic(step) && !Collections.disjoint(step.changes(), names));
    }

    Optional<Location> of(MaterializedView view, FindingCode code) {
        Set<TableName> near = after.neighbours(view);
        Set<TableName> own = Set.copyOf(List.of(view.name(), view.target(), after.target(view)));
        Optional<Step> particular = switch (code) {
            case SURPLUS_ROWS, VALUE_MISMATCH ->
                last(
                                own,
                                step -> step.changesOnlyRows()
                                        && step.as(Statement.Optimize.class).isEmpty())
                        .or(() -> last(names(view), step -> step.backfill().isPresent() || step.removesRows()));
            case MISSING_ROWS -> last(own, Step::removesRows).or(() -> last(own, Step::changesOnlyRows));
            default -> Optional.empty();
        };
        return particular
                .or(() -> last(near, Blame::redefines))
                .or(() -> last(near, step -> !isCosmetic(step)))
                .or(() -> last(names(view), step -> true))
                .map(Step::location);
    }

    /** The last statement about the view itself. */
    Optional<Step> ofName(TableName view) {
        return ofNames(Set.of(view));
    }

    Optional<Step> ofNames(Set<TableName> names) {
        return last(names, step -> !isCosmetic(step));
    }

    private Set<TableName> names(MaterializedView view) {
        Set<TableName> names = new HashSet<>(after.neighbours(view));
        for (Snapshot schema : List.of(before, after)) {
            schema.view(view.name())
                    .ifPresent(own -> Streams.concat(
                                    Stream.of(own),
                                    schema.lineage().dependsOn(own).stream(),
                                    schema.lineage().writers(own.target()).stream())
                            .forEach(other -> names.addAll(schema.neighbours(other))));
        }
        return names;
    }

    private Optional<Step> last(Set<TableName> names, Predicate<Step> kind) {
        return Lists.reverse(steps).stream()
                .filter(step -> !Collections.disjoint(step.changes(), names) && kind.test(step))
                .findFirst();
    }

    private static boolean redefines(Step step) {
        return !step.changesOnlyRows()
                && step.as(Statement.Remove.class)
                        .filter(remove -> remove.removal() == Statement.Removal.TRUNCATE)
                        .isEmpty()
                && (step.alterations().isEmpty()
                        || !step.alterations().stream()
                                .allMatch(command -> command instanceof Alteration.Cosmetic
                                        || command instanceof Alteration.AddColumn
                                        || command instanceof Alteration.ModifySettings
                                        || command instanceof Alteration.MaterializeTtl));
    }

    private static boolean isCosmetic(Step step) {
        return !step.alterations().isEmpty()
                && step.alterations().stream().allMatch(Alteration.Cosmetic.class::isInstance);
    }
}
