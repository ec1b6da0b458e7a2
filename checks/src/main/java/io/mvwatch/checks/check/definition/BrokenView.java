package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.Optional;
import java.util.Set;

/** Finds views that are never triggered or cannot write. */
final class BrokenView {
    private static final String RELOAD = " Then reload the rows that arrived in between.";
    private static final Set<String> TAKE_NO_INSERTS = Set.of("View", "Merge", "Dictionary");

    private final Lineage lineage;
    private final Schema schema;
    private final Describer describer;

    BrokenView(Lineage lineage, Describer describer) {
        this.lineage = lineage;
        this.schema = lineage.schema();
        this.describer = describer;
    }

    Optional<Finding> check(MaterializedView view) {
        if (view.detached()) {
            return broken(
                    "detached",
                    "The view is detached, so nothing reaches " + lineage.displayName(view.target()) + ".",
                    "Attach it and reload the rows that arrived in between, or attach and drop it if it is retired:\nATTACH TABLE "
                            + view.name().sql());
        }
        return target(view)
                .or(() -> missingInput(view))
                .or(() -> view.refreshable() ? Optional.empty() : trigger(view));
    }

    private Optional<Finding> target(MaterializedView view) {
        if (isAbsent(view.target())) {
            return broken(
                    "target",
                    "The target " + view.target() + " does not exist, so the view cannot write.",
                    "Create or attach the target, rename it back, or drop the view. Until then "
                            + (view.refreshable()
                                    ? "every refresh fails."
                                    : "inserts into the source fail, unless the writer ignores the error."));
        }
        return schema.table(view.target())
                .filter(target -> TAKE_NO_INSERTS.contains(target.engineName()))
                .flatMap(target -> broken(
                        "target",
                        "The target " + target.name() + " is a " + target.engineName() + ", which takes no inserts.",
                        "Create the view again with a table after TO."));
    }

    private Optional<Finding> missingInput(MaterializedView view) {
        TableName source = view.source();
        // Deploys detach Kafka tables on purpose; the Kafka check tells when that has lasted too long.
        if (source != null && !schema.isDetachedQueue(source) && isAbsent(source)) {
            return broken(
                    "source",
                    "The source " + source + " does not exist, so the view receives nothing.",
                    "If the table or its database was renamed, create the view again with the new name; if it is detached, attach it."
                            + RELOAD);
        }
        return lineage.lookups(view).stream()
                .filter(this::isAbsent)
                .findFirst()
                .flatMap(name -> broken(
                        "lookup",
                        "The view reads " + name + ", which does not exist, so it throws whenever it runs.",
                        "Create or attach that table, or change the view's query with MODIFY QUERY."));
    }

    private Optional<Finding> trigger(MaterializedView view) {
        TableInfo source =
                Optional.ofNullable(view.source()).flatMap(schema::table).orElse(null);
        if (source == null) {
            return Optional.empty();
        }
        Optional<MaterializedView> sourceView = schema.view(source.name());
        if (sourceView.isPresent()) {
            return readsView(view, sourceView.get());
        }
        if (TAKE_NO_INSERTS.contains(source.engineName())) {
            return broken(
                    "source",
                    "The source " + source.name() + " is a " + source.engineName()
                            + ", which takes no inserts, so the view is never triggered.",
                    "Read the table behind it, or make the view refreshable." + RELOAD);
        }
        return replacedSource(source).or(() -> subscription(view, source)).or(() -> cycle(view));
    }

    private Optional<Finding> readsView(MaterializedView view, MaterializedView upstream) {
        Query query = view.query();
        String advice = "Drop the view, create it again on " + upstream.target() + " and reload its target";
        if (query == null) {
            advice += ".";
        } else {
            Query corrected = Queries.replaceTables(
                    query,
                    table -> table.name().equals(upstream.name())
                            ? new Relation.Table(
                                    upstream.target(), table.visibleName(), table.isFinal(), table.sample())
                            : table);
            advice += view.hasInnerTable()
                    ? ". Its query becomes:\n" + Sql.print(corrected)
                    : ":\n" + CorrectedDdl.recreate(lineage, view, corrected);
        }
        return broken(
                "source",
                "The view reads the view " + upstream.name()
                        + " rather than its target, and rows that a view writes trigger only the readers of the target.",
                advice);
    }

    private Optional<Finding> replacedSource(TableInfo source) {
        return lineage.writers(source.name()).stream()
                .filter(writer -> writer.refresh() != null && !writer.refresh().append() && !writer.detached())
                .findFirst()
                .flatMap(writer -> broken(
                        "source",
                        "The source " + source.name() + " is replaced whole by each refresh of " + writer.name()
                                + ", which triggers no view.",
                        "Make this view refreshable, with DEPENDS ON "
                                + writer.name().sql() + "."));
    }

    private Optional<Finding> subscription(MaterializedView view, TableInfo source) {
        Optional<TableName> listedUnder = schema.trigger(view.name());
        // A view created while system.tables was being read may be in it without its dependency.
        boolean brandNew = listedUnder.isEmpty() && !view.changedAt().isBefore(schema.now());
        if (source.triggers().contains(view.name()) || brandNew) {
            return Optional.empty();
        }
        String query = "SELECT database, name, dependencies_table FROM system.tables WHERE has(dependencies_table, "
                + Quoting.string(view.name().name()) + ")";
        return broken(
                        "subscription",
                        "Inserts into " + source.name() + " do not trigger the view.",
                        "Detach and attach the view, and reload the rows that arrived in between. Swap tables with EXCHANGE TABLES, which keeps views on the name.\n"
                                + CorrectedDdl.reattach(lineage, view))
                .map(
                        finding -> finding.withEvidence(Evidence.of(query))
                                .withCause(
                                        listedUnder
                                                .map(table -> "ClickHouse lists the view under " + table
                                                        + ", so the source was probably swapped by RENAME.")
                                                .orElse(
                                                        "No table lists the view among its dependents, so the source was probably renamed or created again.")));
    }

    private Optional<Finding> cycle(MaterializedView view) {
        if (lineage.downstream(view).stream().noneMatch(other -> other.name().equals(view.name()))) {
            return Optional.empty();
        }
        return broken(
                "cycle",
                "The view's rows flow back into its own source " + view.source() + ", so inserts never finish.",
                "Drop one view of the cycle, or give it a target of its own.");
    }

    private boolean isAbsent(TableName table) {
        return schema.table(table).isEmpty() && !table.database().equals("system") && describer.confirmsAbsence(table);
    }

    private static Optional<Finding> broken(String subject, String summary, String advice) {
        return Optional.of(Finding.of(FindingCode.BROKEN_VIEW, Severity.CRITICAL, subject, summary, advice));
    }
}
