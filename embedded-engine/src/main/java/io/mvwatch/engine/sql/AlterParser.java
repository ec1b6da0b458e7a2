package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Alteration.OnColumn;
import io.mvwatch.engine.sql.Alteration.Partition;
import io.mvwatch.engine.sql.Alteration.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the commands of ALTER TABLE. */
record AlterParser(Tokens tokens, QueryParser queries, DefinitionParser definitions) {
    private static final Set<String> VERBS = Set.of(
            "ADD",
            "DROP",
            "MODIFY",
            "ALTER",
            "RENAME",
            "CLEAR",
            "COMMENT",
            "MATERIALIZE",
            "REMOVE",
            "RESET",
            "DETACH",
            "ATTACH",
            "REPLACE",
            "MOVE",
            "FREEZE",
            "UNFREEZE",
            "FETCH",
            "APPLY",
            "FORGET",
            "REWRITE",
            "UNLOCK");
    private static final Set<String> COSMETIC =
            Set.of("INDEX", "PROJECTION", "STATISTICS", "COMMENT", "SAMPLE", "SQL", "DEFINER", "DELETED", "PATCHES");

    /** What the commands that the engine lacks are about. After any other word ClickHouse gives a syntax error. */
    private static final Set<String> OTHER_OBJECTS =
            Set.of("PART", "PARTS", "DETACHED", "SNAPSHOT", "CONSTRAINT", "DATABASE", "ENGINE", "SETTINGS");

    Alteration command() {
        if (tokens.at("(")) {
            return tokens.nested(1, () -> tokens.parenthesized(this::command));
        }
        if (tokens.accept("UPDATE")) {
            return update();
        }
        if (tokens.accept("DELETE")) {
            return delete();
        }
        if (!tokens.peek().isAny(VERBS)) {
            throw tokens.expected("a command such as ADD COLUMN or MODIFY QUERY");
        }
        Token verb = tokens.next();
        if (tokens.accept("COLUMN")) {
            return column(verb);
        }
        if (tokens.peek().isAny(COSMETIC) || verb.is("FREEZE") || verb.is("UNFREEZE")) {
            boolean listsColumns = tokens.at("STATISTICS");
            do {
                tokens.skipElement();
            } while (listsColumns && tokens.at(",") && !tokens.peek(1).isAny(VERBS) && tokens.accept(","));
            return new Alteration.Cosmetic();
        }
        return tokens.at("PARTITION") ? partitionCommand(verb) : tableCommand(verb);
    }

    Alteration update() {
        return new Alteration.Update(queries.expressions().assignments(), inPartition(), where());
    }

    Alteration delete() {
        return new Alteration.Delete(inPartition(), where());
    }

    Partition partition() {
        tokens.expect("PARTITION");
        if (tokens.accept("ALL")) {
            return Partition.ALL;
        }
        return tokens.accept("ID")
                ? new Partition(null, tokens.string())
                : new Partition(queries.expressions().expression(), null);
    }

    private Partition inPartition() {
        return tokens.accept("IN") ? partition() : Partition.ALL;
    }

    private Expression where() {
        tokens.expect("WHERE");
        return queries.expressions().expression();
    }

    private Alteration tableCommand(Token verb) {
        Token object = tokens.peek();
        String command = verb.keyword() + " " + tokens.name().toUpperCase(Locale.ROOT);
        return switch (command) {
            case "MODIFY QUERY" -> new Alteration.ModifyQuery(queries.query());
            case "MODIFY REFRESH" -> new Alteration.ModifyRefresh(definitions.refresh());
            case "MODIFY TTL" -> new Alteration.ModifyTtl(definitions.ttl());
            case "REMOVE TTL" -> new Alteration.ModifyTtl(List.of());
            case "MATERIALIZE TTL" -> new Alteration.MaterializeTtl();
            case "MODIFY SETTING" ->
                new Alteration.ModifySettings(queries.expressions().assignments(), List.of());
            case "RESET SETTING" -> new Alteration.ModifySettings(List.of(), tokens.commaSeparated(tokens::name));
            case "MODIFY ORDER" -> {
                tokens.expect("BY");
                yield new Alteration.ModifyOrderBy(definitions.sortingKey());
            }
            case "ADD CONSTRAINT" -> {
                tokens.accept("IF", "NOT", "EXISTS");
                yield definitions
                        .constraint()
                        .<Alteration>map(Alteration.AddCheck::new)
                        .orElseGet(Alteration.Cosmetic::new);
            }
            case "DROP CONSTRAINT" -> {
                tokens.accept("IF", "EXISTS");
                yield new Alteration.DropCheck(tokens.name());
            }
            default ->
                throw object.isAny(OTHER_OBJECTS)
                        ? tokens.unsupported("ALTER TABLE … " + command)
                        : tokens.error(object, "expected what the command is about, such as COLUMN");
        };
    }

    private Alteration partitionCommand(Token verb) {
        Partition partition = partition();
        if (verb.is("MOVE") && (tokens.accept("TO", "DISK") || tokens.accept("TO", "VOLUME"))) {
            tokens.string();
            return new Alteration.Cosmetic();
        }
        boolean copies = (verb.is("ATTACH") || verb.is("REPLACE")) && tokens.accept("FROM");
        if (copies || (verb.is("MOVE") && tokens.accept("TO", "TABLE"))) {
            return new Alteration.TransferPartition(
                    Alteration.Transfer.valueOf(verb.keyword()), partition, tokens.tableName());
        }
        if (!verb.isAny(Set.of("DROP", "DETACH", "ATTACH"))) {
            throw tokens.unsupported("this form of ALTER TABLE … " + verb.keyword() + " PARTITION");
        }
        return new Alteration.OnPartition(Alteration.PartitionAction.valueOf(verb.keyword()), partition);
    }

    private Alteration column(Token verb) {
        if (verb.is("ADD")) {
            boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
            return new Alteration.AddColumn(definitions.column(new ArrayList<>()), ifNotExists, position());
        }
        boolean ifExists = tokens.accept("IF", "EXISTS");
        if (verb.is("MODIFY")) {
            if (tokens.peek(1).isAny(Set.of("MODIFY", "RESET"))
                    && tokens.peek(2).is("SETTING")) {
                tokens.skipStatement();
                return new Alteration.Cosmetic();
            }
            ColumnDeclaration column = definitions.column(new ArrayList<>());
            return new OnColumn(
                    column.name(),
                    ifExists,
                    tokens.accept("REMOVE")
                            ? new Alteration.RemoveProperty(tokens.name().toUpperCase(Locale.ROOT))
                            : new Alteration.ModifyColumn(column, position()));
        }
        String name = tokens.dottedName();
        return new OnColumn(name, ifExists, columnChange(verb, name));
    }

    private Alteration.ColumnChange columnChange(Token verb, String name) {
        return switch (verb.keyword()) {
            case "DROP" -> new Alteration.DropColumn();
            case "CLEAR" -> new Alteration.ResetColumn(inPartition(), false);
            case "MATERIALIZE" -> new Alteration.ResetColumn(inPartition(), true);
            case "RENAME" -> {
                tokens.expect("TO");
                yield new Alteration.RenameColumn(tokens.dottedName());
            }
            case "COMMENT" -> modification(name, null, tokens.string());
            case "ALTER" -> {
                tokens.expect("TYPE");
                yield modification(name, new TypeParser(tokens, queries.expressions()).type(), null);
            }
            default -> throw tokens.error(verb, "expected a command that applies to a column");
        };
    }

    private Alteration.ColumnChange modification(String name, @Nullable TypeSyntax type, @Nullable String comment) {
        return new Alteration.ModifyColumn(
                new ColumnDeclaration(name, type, ColumnDeclaration.Kind.ORDINARY, null, null, comment), position());
    }

    private Position position() {
        return new Position(tokens.accept("FIRST"), tokens.accept("AFTER") ? tokens.dottedName() : null);
    }
}
