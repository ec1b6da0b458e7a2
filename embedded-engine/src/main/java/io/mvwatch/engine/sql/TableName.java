package io.mvwatch.engine.sql;

import java.util.Comparator;

/** A table's name, unquoted. The database is empty where the SQL did not give one. */
public record TableName(String database, String name) implements Comparable<TableName> {
    private static final Comparator<TableName> ORDER =
            Comparator.comparing(TableName::database).thenComparing(TableName::name);

    public static TableName unqualified(String name) {
        return new TableName("", name);
    }

    public boolean isQualified() {
        return !database.isEmpty();
    }

    /** This name, in the given database unless it has its own. */
    public TableName orIn(String defaultDatabase) {
        return isQualified() ? this : new TableName(defaultDatabase, name);
    }

    /** The name as SQL, quoted where it must be. */
    public String sql() {
        return (isQualified() ? Quoting.identifier(database) + "." : "") + Quoting.identifier(name);
    }

    @Override
    public int compareTo(TableName other) {
        return ORDER.compare(this, other);
    }

    /** {@code database.name} for people to read; use {@link #sql()} in queries. */
    @Override
    public String toString() {
        return isQualified() ? database + "." + name : name;
    }
}
