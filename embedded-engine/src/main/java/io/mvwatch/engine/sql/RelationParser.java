package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Relation.JoinKind;
import io.mvwatch.engine.sql.Relation.Strictness;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses what follows FROM. */
record RelationParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
    private static final List<JoinKind> KINDS =
            List.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.RIGHT, JoinKind.FULL, JoinKind.CROSS, JoinKind.PASTE);
    private static final List<Strictness> STRICTNESSES =
            List.of(Strictness.ALL, Strictness.ANY, Strictness.ASOF, Strictness.SEMI, Strictness.ANTI);
    private static final Set<String> JOIN_WORDS = Set.of(
            "JOIN", "GLOBAL", "LOCAL", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "PASTE", "ALL", "ANY", "ASOF", "SEMI",
            "ANTI", "NATURAL");

    Relation relation() {
        return tokens.nested(1, () -> joins(leaf()));
    }

    Relation joins(Relation first) {
        Relation left = first;
        while (true) {
            if (tokens.accept(",")) {
                left = new Relation.Join(left, leaf(), JoinKind.COMMA, Strictness.UNSPECIFIED, false, null, List.of());
            } else if (tokens.accept("LEFT", "ARRAY", "JOIN")) {
                left = new Relation.ArrayJoin(left, true, tokens.commaSeparated(expressions::item));
            } else if (tokens.accept("ARRAY", "JOIN") || tokens.accept("INNER", "ARRAY", "JOIN")) {
                left = new Relation.ArrayJoin(left, false, tokens.commaSeparated(expressions::item));
            } else if (tokens.peek().isAny(JOIN_WORDS)) {
                left = join(left);
            } else {
                return left;
            }
            tokens.pushDown(2);
        }
    }

    private Relation join(Relation left) {
        boolean global = tokens.accept("GLOBAL");
        tokens.accept("LOCAL");
        if (tokens.at("NATURAL")) {
            throw tokens.unsupported("NATURAL JOIN");
        }
        Optional<Strictness> before = tokens.acceptOneOf(STRICTNESSES);
        Optional<JoinKind> written = tokens.acceptOneOf(KINDS);
        tokens.accept("OUTER");
        Strictness strictness =
                before.or(() -> tokens.acceptOneOf(STRICTNESSES)).orElse(Strictness.UNSPECIFIED);
        tokens.accept("OUTER");
        tokens.expect("JOIN");
        boolean filtering = strictness == Strictness.SEMI || strictness == Strictness.ANTI;
        JoinKind kind = written.orElse(filtering ? JoinKind.LEFT : JoinKind.INNER);
        Relation right = leaf();
        Expression on = expressions.after("ON");
        List<Expression> using = List.of();
        if (on == null && tokens.accept("USING")) {
            using = tokens.accept("(")
                    ? tokens.until(")", expressions::aliased)
                    : tokens.commaSeparated(expressions::aliased);
        } else if (on == null && kind != JoinKind.CROSS && kind != JoinKind.PASTE) {
            throw tokens.expected("ON or USING");
        }
        return new Relation.Join(left, right, kind, strictness, global, on, using);
    }

    /** A table, a table function or a subquery. */
    Relation leaf() {
        if (tokens.at("(")) {
            if (tokens.peek(1).is("EXPLAIN") || tokens.peek(1).is("VALUES")) {
                throw tokens.unsupported(tokens.peek(1).keyword() + " in FROM");
            }
            Relation derived = new Relation.Derived(tokens.parenthesized(queries::query), expressions.alias());
            if (tokens.at("(") || tokens.at("FINAL") || tokens.at("SAMPLE")) {
                throw tokens.unsupported("column names, FINAL or SAMPLE after a subquery");
            }
            return derived;
        }
        if (tokens.peek().isName() && tokens.peek(1).is("(")) {
            return new Relation.TableFunction(function(), expressions.alias(), tokens.accept("FINAL"));
        }
        TableName name = tokens.tableName();
        if (tokens.at("(")) {
            throw tokens.unsupported("the parameterized view " + name);
        }
        return new Relation.Table(name, expressions.alias(), tokens.accept("FINAL"), sample());
    }

    Expression.Call function() {
        String name = tokens.name();
        tokens.expect("(");
        CallParser calls = new CallParser(tokens, expressions, queries);
        return new Expression.Call(name, tokens.until(")", calls::argument));
    }

    private Relation.@Nullable Sample sample() {
        Expression ratio = expressions.after("SAMPLE");
        return ratio == null ? null : new Relation.Sample(ratio, expressions.after("OFFSET"));
    }
}
