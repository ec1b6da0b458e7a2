package io.mvwatch.repair.plan;

import static io.mvwatch.checks.sql.SqlTemplate.select;

import com.google.common.collect.Iterables;
import io.mvwatch.checks.audit.NodeSnapshot;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.rows.Difference;
import java.util.Optional;

/** Finds what makes a repair of one target unsafe. Each method throws {@link CannotRepair} for the first that it finds. */
record Obstacles(NodeSnapshot node, AuditPlan plan) {
    private record Database(String engine) {}

    private record Shards(long shards) {}

    /** For any repair. */
    void requireAddable() {
        Lineage lineage = node.lineage();
        TableInfo table = table();
        if (lineage.isClusterWide(table.name())) {
            throw new CannotRepair("rows cross shards on their way to " + table.name()
                    + ", and a repair works on one shard at a time");
        }
        Optional.ofNullable(plan.unverifiable()).ifPresent(reason -> {
            throw new CannotRepair(reason);
        });
        plan.inputs().forEach(this::requireSound);
        for (TableName reader : table.triggers()) {
            if (lineage.schema().view(reader).isEmpty()) {
                throw new CannotRepair("the view " + reader + " reads " + table.name()
                        + ", and this user cannot see it: grant SHOW TABLES and SELECT on its database");
            }
        }
        if (hasReaders()) {
            requireAttachable("views read " + table.name() + ", so its rows have to be attached as parts");
        }
    }

    /** For one that removes or overwrites rows. */
    void requireReplaceable() {
        plan.inputs().stream()
                .filter(input -> input.sibling().isPresent())
                .findFirst()
                .ifPresent(input -> {
                    throw new CannotRepair(input.source().name()
                            + " is only another view's copy of the rows, and may be the one that lacks some");
                });
        if (!node.lineage().schema().showsEveryView()) {
            throw new CannotRepair(
                    "a view that this user cannot see may write " + table().name() + " too: grant SHOW TABLES ON *.*");
        }
        if (!plan.target().name().equals(table().name())) {
            throw new CannotRepair(
                    "the Buffer table " + plan.target().name() + " holds rows that no backup would have");
        }
        requireAttachable("rows are replaced by attaching parts to " + table().name());
        new Difference(plan).whyNoReplacement().ifPresent(reason -> {
            throw new CannotRepair(reason);
        });
    }

    TableInfo table() {
        return node.lineage().local(plan.target());
    }

    boolean hasReaders() {
        return !table().triggers().isEmpty()
                || !node.lineage().readers(table().name()).isEmpty();
    }

    private void requireSound(ViewInput input) {
        MaterializedView view = input.view();
        if (input.origin() instanceof ViewInput.Origin.Totals totals) {
            throw new CannotRepair("no table holds the rows of " + view.name() + ": "
                    + totals.sibling().name() + " keeps only their totals");
        }
        if (node.lineage().upstream(view).contains(view)) {
            throw new CannotRepair("the rows of " + view.name() + " come back to its own source");
        }
        for (MaterializedView each :
                Iterables.concat(input.path(), node.lineage().writers(view.target()))) {
            node.testedIssues(each).stream()
                    .filter(issue -> issue.spoilsRows()
                            && (input.path().contains(each) || issue.finding().code() != FindingCode.BROKEN_VIEW))
                    .findFirst()
                    .ifPresent(issue -> {
                        throw definitionAtFault(each.name(), issue.finding());
                    });
        }
        TableInfo source = input.source();
        boolean countsEveryVersion = (source.kind() == TableKind.REPLACING || source.kind() == TableKind.COLLAPSING)
                && Queries.tables(input.query()).stream()
                        .anyMatch(table -> table.isFinal() && table.name().equals(source.name()));
        if (countsEveryVersion
                && plan.comparison() instanceof Comparison.Groups groups
                && !groups.keepsReplacedRows()) {
            throw new CannotRepair(view.name() + " adds up every version of a row, while " + source.name()
                    + " keeps one, so the target would go wrong again with the next update");
        }
    }

    static CannotRepair definitionAtFault(TableName view, Finding finding) {
        return new CannotRepair("the " + finding.code().label() + " finding of " + view + " has to be fixed first");
    }

    /** A Replicated database sends an ALTER to all its nodes, unless they are replicas of the one table. */
    private void requireAttachable(String why) {
        TableInfo table = table();
        if (!table.kind().hasParts()) {
            throw new CannotRepair(why + ", which a " + table.engineName() + " table does not have");
        }
        String database = table.name().database();
        Connection connection = node.connection();
        boolean replicated = connection
                .rows(
                        Sql.print(select("SELECT engine FROM system.databases WHERE name = _1", database)),
                        Database.class)
                .contains(new Database("Replicated"));
        if (replicated
                && (!table.isReplicated()
                        || !connection
                                .rows(
                                        Sql.print(select(
                                                "SELECT uniqExact(shard_num) AS shards FROM system.clusters WHERE cluster = _1",
                                                database)),
                                        Shards.class)
                                .contains(new Shards(1)))) {
            throw new CannotRepair(why + ", and the Replicated database " + database
                    + " would send that ALTER to nodes that hold other rows");
        }
    }
}
