package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.ColumnDeclaration.Kind;
import io.mvwatch.engine.sql.RefreshClause.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the parts of a definition that CREATE and ALTER share. */
record DefinitionParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
    private static final List<Kind> COMPUTED = List.of(Kind.DEFAULT, Kind.MATERIALIZED, Kind.ALIAS, Kind.EPHEMERAL);
    private static final Set<String> AFTER_TYPE = Set.of(
            "DEFAULT",
            "MATERIALIZED",
            "ALIAS",
            "EPHEMERAL",
            "COMMENT",
            "CODEC",
            "TTL",
            "STATISTICS",
            "SETTINGS",
            "REMOVE",
            "FIRST",
            "AFTER",
            "PRIMARY",
            ",",
            ")",
            ";");
    private static final long MAX_SPAN_UNITS = 1_000_000_000;

    /** A column; its name is added to the primary key if it is declared as part of one. */
    ColumnDeclaration column(List<Expression> primaryKey) {
        String name = tokens.dottedName();
        TypeSyntax type = atColumnAttribute() ? null : new TypeParser(tokens, expressions).type();
        type = nullability(type);
        Kind kind = tokens.acceptOneOf(COMPUTED).orElse(Kind.ORDINARY);
        boolean bare = kind == Kind.ORDINARY || (kind == Kind.EPHEMERAL && atColumnAttribute());
        Expression expression = bare ? null : expressions.expression();
        type = nullability(type);
        Expression ttl = null;
        String comment = null;
        while (true) {
            if (tokens.accept("COMMENT")) {
                comment = tokens.string();
            } else if (tokens.accept("TTL")) {
                ttl = expressions.expression();
            } else if (tokens.accept("PRIMARY", "KEY")) {
                primaryKey.add(Expression.Identifier.of(name));
            } else if (tokens.at("CODEC", "(") || tokens.at("STATISTICS", "(") || tokens.at("SETTINGS", "(")) {
                tokens.next();
                tokens.skip();
            } else {
                return new ColumnDeclaration(name, type, kind, expression, ttl, comment);
            }
        }
    }

    private boolean atColumnAttribute() {
        return tokens.peek().isAny(AFTER_TYPE) || tokens.atStatementEnd();
    }

    private @Nullable TypeSyntax nullability(@Nullable TypeSyntax type) {
        tokens.accept("NOT", "NULL");
        return type != null && tokens.accept("NULL") ? TypeSyntax.of("Nullable", type) : type;
    }

    /** The list in parentheses, if there is one; a PRIMARY KEY in it is added to the given list. */
    TableElements elements(List<Expression> primaryKey) {
        if (!tokens.at("(") || (tokens.atQuery(0) && !tokens.peek(1).is("FROM"))) {
            return TableElements.NONE;
        }
        tokens.next();
        List<ColumnDeclaration> columns = new ArrayList<>();
        List<TableElements.Projection> projections = new ArrayList<>();
        List<TableElements.Check> checks = new ArrayList<>();
        do {
            if (atIndex() || tokens.at("FOREIGN", "KEY")) {
                tokens.skipElement();
            } else if (tokens.at("PROJECTION")
                    && (tokens.atQuery(2) || tokens.peek(2).is("INDEX"))) {
                tokens.next();
                projections.add(projection());
            } else if (tokens.at("CONSTRAINT") && tokens.peek(2).isAny(Set.of("CHECK", "ASSUME"))) {
                tokens.next();
                constraint().ifPresent(checks::add);
            } else if (tokens.accept("PRIMARY", "KEY")) {
                primaryKey.addAll(Expressions.tupleElements(expressions.expression()));
            } else {
                columns.add(column(primaryKey));
            }
        } while (tokens.accept(",") && !tokens.at(")"));
        if (!tokens.accept(")")) {
            throw tokens.expected("',' or ')'");
        }
        return new TableElements(List.copyOf(columns), List.copyOf(projections), List.copyOf(checks));
    }

    /** A column may be called {@code index}; only an index has a TYPE. */
    private boolean atIndex() {
        if (!tokens.at("INDEX")) {
            return false;
        }
        int open = 0;
        for (int ahead = 2; tokens.peek(ahead).kind() != Token.Kind.END; ahead++) {
            Token token = tokens.peek(ahead);
            if (open == 0 && (token.is(",") || token.is(")") || token.is("TYPE"))) {
                return token.is("TYPE");
            }
            open += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
        }
        return false;
    }

    TableElements.Projection projection() {
        String name = tokens.name();
        Query query = tokens.at("(") ? tokens.parenthesized(queries::query) : null;
        tokens.skipElement();
        return new TableElements.Projection(name, query);
    }

    /** A CHECK; an ASSUME is only a hint to the optimiser. */
    Optional<TableElements.Check> constraint() {
        String name = tokens.name();
        boolean assumed = tokens.accept("ASSUME");
        if (!assumed) {
            tokens.expect("CHECK");
        }
        TableElements.Check check = new TableElements.Check(name, expressions.expression());
        return assumed ? Optional.empty() : Optional.of(check);
    }

    /** ENGINE and its clauses. With keys but no ENGINE, ClickHouse's default is MergeTree. */
    @Nullable
    EngineClause optionalEngine(List<Expression> inlineKey) {
        if (tokens.accept("ENGINE")) {
            tokens.accept("=");
            return engine(inlineKey);
        }
        boolean keys = tokens.at("ORDER", "BY") || tokens.at("PRIMARY", "KEY") || tokens.at("PARTITION", "BY");
        return keys || !inlineKey.isEmpty() ? clauses("MergeTree", List.of(), inlineKey) : null;
    }

    EngineClause engine(List<Expression> inlineKey) {
        String name = tokens.name();
        List<Expression> arguments = tokens.accept("(") ? tokens.until(")", expressions::expression) : List.of();
        return clauses(name, arguments, inlineKey);
    }

    private EngineClause clauses(String name, List<Expression> arguments, List<Expression> inlineKey) {
        Expression partitionBy = null;
        Expression primaryKey = inlineKey.isEmpty() ? null : Expressions.tuple(inlineKey);
        Expression sampleBy = null;
        List<OrderItem> orderBy = null;
        List<TtlRule> ttl = List.of();
        List<Setting> settings = new ArrayList<>();
        while (true) {
            if (tokens.accept("PARTITION", "BY")) {
                partitionBy = expressions.expression();
            } else if (tokens.accept("PRIMARY", "KEY")) {
                primaryKey = expressions.expression();
            } else if (tokens.accept("ORDER", "BY")) {
                orderBy = sortingKey();
            } else if (tokens.accept("SAMPLE", "BY")) {
                sampleBy = expressions.expression();
            } else if (tokens.accept("TTL")) {
                ttl = ttl();
            } else if (tokens.at("SETTINGS")) {
                settings.addAll(expressions.settings());
            } else {
                return new EngineClause(
                        name, arguments, partitionBy, primaryKey, orderBy, sampleBy, ttl, List.copyOf(settings));
            }
        }
    }

    List<OrderItem> sortingKey() {
        Optional<List<OrderItem>> list = tokens.attempt(this::keyList);
        if (list.isPresent()) {
            return list.get();
        }
        OrderItem only = keyItem();
        return only.descending()
                ? List.of(only)
                : Expressions.tupleElements(only.expression()).stream()
                        .map(OrderItem::ascending)
                        .toList();
    }

    /** Only a list with a direction in it is not an ordinary expression. */
    private @Nullable List<OrderItem> keyList() {
        if (!tokens.accept("(") && !tokens.accept("tuple", "(")) {
            return null;
        }
        List<OrderItem> items = tokens.until(")", this::keyItem);
        return tokens.at(Token.Kind.WORD) || tokens.atStatementEnd() || tokens.at(",") ? items : null;
    }

    OrderItem keyItem() {
        return new OrderItem(expressions.expression(), queries.windows().descending(), false, null, null);
    }

    List<TtlRule> ttl() {
        return tokens.commaSeparated(this::ttlRule);
    }

    private TtlRule ttlRule() {
        Expression expiry = expressions.expression();
        Token first = tokens.peek();
        TtlRule.Action action = new TtlRule.Delete();
        if (tokens.accept("TO", "DISK") || tokens.accept("TO", "VOLUME")) {
            tokens.accept("IF", "EXISTS");
            tokens.string();
            action = new TtlRule.Relocate(tokens.textFrom(first));
        } else if (tokens.accept("RECOMPRESS", "CODEC")) {
            tokens.skip();
            action = new TtlRule.Relocate(tokens.textFrom(first));
        } else if (tokens.accept("GROUP", "BY")) {
            List<Expression> keys = tokens.commaSeparated(expressions::expression);
            action = new TtlRule.GroupBy(keys, tokens.accept("SET") ? expressions.assignments() : List.of());
        } else {
            tokens.accept("DELETE");
        }
        return new TtlRule(expiry, action, tokens.accept("WHERE") ? expressions.expression() : null);
    }

    /** What follows REFRESH. */
    RefreshClause refresh() {
        Token first = tokens.peek();
        if (tokens.at("DEPENDS")) {
            throw tokens.unsupported("REFRESH without EVERY or AFTER");
        }
        RefreshClause.Kind kind = tokens.acceptOneOf(List.of(RefreshClause.Kind.values()))
                .orElseThrow(() -> tokens.expected("EVERY or AFTER"));
        Span period = span();
        boolean every = kind == RefreshClause.Kind.EVERY;
        Span offset = every && tokens.accept("OFFSET") ? span() : Span.ZERO;
        if (every && (period.months() == 0) == (period.seconds() == 0)) {
            throw tokens.error(first, "EVERY needs a period of either months or shorter units");
        }
        if (every && offset.shortestSeconds() >= period.shortestSeconds()) {
            throw tokens.error(first, "OFFSET must be less than the period");
        }
        Span randomize = tokens.accept("RANDOMIZE", "FOR") ? span() : Span.ZERO;
        List<TableName> dependsOn =
                tokens.accept("DEPENDS", "ON") ? tokens.commaSeparated(tokens::tableName) : List.of();
        return new RefreshClause(
                kind, period, offset, randomize, dependsOn, expressions.settings(), tokens.accept("APPEND"));
    }

    private Span span() {
        long months = 0;
        long seconds = 0;
        do {
            Token first = tokens.peek();
            long count = tokens.integer();
            IntervalUnit unit = IntervalUnit.named(tokens.peek().keyword())
                    .filter(each -> each.months + each.seconds > 0)
                    .orElseThrow(() -> tokens.expected("a unit from SECOND to YEAR"));
            tokens.next();
            if (count < 0 || count > MAX_SPAN_UNITS || months > MAX_SPAN_UNITS) {
                throw tokens.error(first, "expected a number from 0 to " + MAX_SPAN_UNITS);
            }
            months += count * unit.months;
            seconds += count * unit.seconds;
        } while (tokens.at(Token.Kind.NUMBER));
        return new Span(months, seconds);
    }
}
