package io.mvwatch.checks.catalog;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes DDL so that it reaches every node that has a table. ClickHouse does not store a table's ON CLUSTER. */
public record DdlScope(Lineage lineage) {

    /** Whether the table's database sends all DDL to its replicas by itself, and refuses ON CLUSTER and Keeper paths. */
    public boolean isReplicatedByDatabase(TableName table) {
        return lineage.schema().replicatesDdl(table.database());
    }

    /** A table or view as the subject of a statement, with ON CLUSTER where its pipeline spans several nodes. */
    public String on(TableName name) {
        return on(name, name);
    }

    /** The same for a new table or view that is to exist wherever {@code like} does. */
    public String on(TableName name, TableName like) {
        return name.sql()
                + cluster(like)
                        .map(cluster -> " ON CLUSTER " + Quoting.string(cluster))
                        .orElse("");
    }

    /** The cluster of a Distributed table before the table or its sources; for other replicated tables, the usual macro. */
    private Optional<String> cluster(TableName name) {
        if (isReplicatedByDatabase(name)) {
            return Optional.empty();
        }
        Schema schema = lineage.schema();
        TableName stored = schema.view(name).map(MaterializedView::target).orElse(name);
        List<TableInfo> tables = lineage
                .withForwarders(Stream.concat(
                                Stream.of(stored),
                                lineage.writers(stored).stream().flatMap(view -> Stream.ofNullable(view.source())))
                        .collect(toSet()))
                .stream()
                .sorted()
                .flatMap(table -> schema.table(table).stream())
                .toList();
        return tables.stream()
                .filter(table -> schema.isDistributed(table.name()))
                .flatMap(table -> Stream.ofNullable(table.engine()))
                .flatMap(engine -> engine.arguments().stream().limit(1))
                .map(cluster -> cluster instanceof Literal.Text text ? text.value() : Sql.columnName(cluster))
                .findFirst()
                .or(() -> tables.stream()
                        .filter(TableInfo::isReplicated)
                        .findAny()
                        .map(unused -> "{cluster}"));
    }
}
