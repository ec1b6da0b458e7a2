package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One command of ALTER TABLE. */
public sealed interface Alteration {

    /** FIRST, AFTER a column, or neither. */
    record Position(boolean first, @Nullable String after) {}

    /** A partition, by the value of its key or by its id; with neither, ALL. */
    record Partition(@Nullable Expression value, @Nullable String id) {
        public static final Partition ALL = new Partition(null, null);
    }

    /** ADD COLUMN. */
    record AddColumn(ColumnDeclaration column, boolean ifNotExists, Position position) implements Alteration {}

    /** A command about a column that exists, unless it says IF EXISTS. */
    record OnColumn(String name, boolean ifExists, ColumnChange change) implements Alteration {}

    /** What happens to the column. */
    sealed interface ColumnChange {}

    /** DROP COLUMN. */
    record DropColumn() implements ColumnChange {}

    /** RENAME COLUMN. */
    record RenameColumn(String to) implements ColumnChange {}

    /** MODIFY COLUMN or COMMENT COLUMN; what the declaration leaves out stays as it is. */
    record ModifyColumn(ColumnDeclaration column, Position position) implements ColumnChange {}

    /** MODIFY COLUMN … REMOVE, with the property in upper case. */
    record RemoveProperty(String property) implements ColumnChange {}

    /** CLEAR COLUMN or MATERIALIZE COLUMN: the values go back to the column's default. */
    record ResetColumn(Partition partition, boolean materialize) implements ColumnChange {}

    /** UPDATE, as a mutation or lightweight. */
    record Update(List<Setting> assignments, Partition partition, Expression where) implements Alteration {}

    /** DELETE, as a mutation or lightweight. */
    record Delete(Partition partition, Expression where) implements Alteration {}

    /** DROP, DETACH or ATTACH PARTITION. */
    record OnPartition(PartitionAction action, Partition partition) implements Alteration {}

    /** What happens to a partition within its table. */
    enum PartitionAction {
        DROP,
        DETACH,
        ATTACH
    }

    /** ATTACH PARTITION … FROM, REPLACE PARTITION … FROM, or MOVE PARTITION … TO TABLE. */
    record TransferPartition(Transfer transfer, Partition partition, TableName other) implements Alteration {}

    /** How a partition passes between tables. */
    enum Transfer {
        ATTACH,
        REPLACE,
        MOVE
    }

    /** MODIFY QUERY. */
    record ModifyQuery(Query query) implements Alteration {}

    /** MODIFY REFRESH. */
    record ModifyRefresh(RefreshClause refresh) implements Alteration {}

    /** MODIFY ORDER BY. */
    record ModifyOrderBy(List<OrderItem> orderBy) implements Alteration {}

    /** MODIFY TTL, or REMOVE TTL with no rules. */
    record ModifyTtl(List<TtlRule> rules) implements Alteration {}

    /** MATERIALIZE TTL. */
    record MaterializeTtl() implements Alteration {}

    /** MODIFY SETTING and RESET SETTING. */
    record ModifySettings(List<Setting> changed, List<String> reset) implements Alteration {}

    /** ADD CONSTRAINT. */
    record AddCheck(TableElements.Check check) implements Alteration {}

    /** DROP CONSTRAINT. */
    record DropCheck(String name) implements Alteration {}

    /** A command that changes no rows: indexes, projections, statistics, comments, disks. */
    record Cosmetic() implements Alteration {}
}
