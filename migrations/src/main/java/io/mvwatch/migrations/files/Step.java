package io.mvwatch.migrations.files;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.ScriptStatement;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.StatementText;
import io.mvwatch.engine.sql.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a migration.
 *
 * @param database the one in which its unqualified names lie
 * @param parsed absent if it cannot be parsed, and {@code unreadable} then says why
 */
public record Step(
        Location location,
        String text,
        String database,
        @Nullable TableName subject,
        @Nullable ScriptStatement parsed,
        @Nullable EngineException unreadable) {
    private static final Pattern CREATES_VIEW =
            Pattern.compile("(?i)(CREATE|ATTACH)\\s+(OR\\s+REPLACE\\s+)?MATERIALIZED\\s+VIEW\\b");

    private static final Pattern CHANGES_ROWS = Pattern.compile(
            "(?is)INSERT\\b|ALTER\\b.{0,300}?\\b(DROP|DETACH|ATTACH|FETCH|MOVE)\\s+(DETACHED\\s+)?PART");

    static Step of(String file, StatementText text, String database) {
        Location location = new Location(file, text.line());
        TableName subject = text.subject().map(name -> name.orIn(database)).orElse(null);
        try {
            return new Step(location, text.text(), database, subject, text.parse(), null);
        } catch (EngineException unreadable) {
            return new Step(location, text.text(), database, subject, null, unreadable);
        }
    }

    /** The statement, if it is of this kind. */
    public <T extends Statement> Optional<T> as(Class<T> kind) {
        return Optional.ofNullable(parsed)
                .map(ScriptStatement::statement)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    public boolean createsMaterializedView() {
        return CREATES_VIEW.matcher(text).lookingAt();
    }

    /** The commands of an ALTER; none for another statement. */
    public List<Alteration> alterations() {
        return as(Statement.Alter.class).map(Statement.Alter::commands).orElse(List.of());
    }

    /** The names that RENAME or EXCHANGE pairs, with their databases. */
    public List<Statement.Move> moves() {
        return as(Statement.Rename.class).stream()
                .flatMap(rename -> rename.moves().stream())
                .map(move ->
                        new Statement.Move(move.from().orIn(database), move.to().orIn(database)))
                .toList();
    }

    /** The query whose rows it stores, as a backfill does. */
    public Optional<Query> backfill() {
        return as(Statement.Insert.class)
                .map(Statement.Insert::rows)
                .filter(Statement.Selected.class::isInstance)
                .map(rows -> ((Statement.Selected) rows).query())
                .or(() -> as(Statement.CreateTable.class).map(Statement.CreateTable::query))
                .or(() -> as(Statement.CreateMaterializedView.class)
                        .filter(Statement.CreateMaterializedView::populate)
                        .map(Statement.CreateMaterializedView::query))
                .map(query -> Queries.qualify(query, database));
    }

    /** The tables, views and dictionaries that it defines or changes. */
    public Set<TableName> changes() {
        Set<TableName> names = new HashSet<>();
        Optional.ofNullable(subject).ifPresent(names::add);
        as(Statement.Remove.class).ifPresent(remove -> remove.tables().forEach(name -> names.add(name.orIn(database))));
        moves().forEach(move -> names.addAll(List.of(move.from(), move.to())));
        for (Alteration command : alterations()) {
            if (command instanceof Alteration.TransferPartition transfer
                    && transfer.transfer() == Alteration.Transfer.MOVE) {
                names.add(transfer.other().orIn(database));
            }
        }
        return names;
    }

    /** The tables whose rows it copies. */
    public Set<TableName> copies() {
        Set<TableName> names = new TreeSet<>();
        backfill()
                .ifPresent(query -> Queries.branches(query)
                        .forEach(branch -> Queries.source(branch).ifPresent(table -> names.add(table.name()))));
        for (Alteration command : alterations()) {
            if (command instanceof Alteration.TransferPartition transfer) {
                names.add(transfer.other().orIn(database));
            }
        }
        return names;
    }

    /** Whether it can take rows away from a name, or rewrite them. */
    public boolean removesRows() {
        return as(Statement.Remove.class).isPresent()
                || !moves().isEmpty()
                || as(Statement.Definition.class)
                        .filter(create -> create.ifExists() == Statement.IfExists.REPLACE)
                        .isPresent()
                || alterations().stream().anyMatch(Step::changesRows);
    }

    /** Whether it changes rows and no definition. */
    public boolean changesOnlyRows() {
        return as(Statement.Insert.class).isPresent()
                || as(Statement.Optimize.class).isPresent()
                || (parsed == null && CHANGES_ROWS.matcher(text).lookingAt())
                || (!alterations().isEmpty() && alterations().stream().allMatch(Step::changesRows));
    }

    private static boolean changesRows(Alteration command) {
        return command instanceof Alteration.Update
                || command instanceof Alteration.Delete
                || command instanceof Alteration.OnPartition
                || command instanceof Alteration.TransferPartition;
    }
}
