package io.mvwatch.engine.sql;

import java.util.List;
import java.util.function.Function;

/**
 * Reads and writes ClickHouse SQL. Reading throws {@link SyntaxException} for what is not SQL,
 * {@link UnsupportedException} for SQL that the tree cannot hold, and {@link LimitException} past
 * the limits below.
 */
public final class Sql {
    /** The longest text that is read. */
    public static final int MAX_CHARACTERS = 64_000_000;

    /** The most tokens in a statement; each row of VALUES counts by itself. */
    public static final int MAX_TOKENS = 1_000_000;

    /** The deepest tree. A chain of AND, OR or UNION is one level; other chains nest. */
    public static final int MAX_DEPTH = 400;

    private Sql() {}

    /** Statements separated by semicolons. */
    public static List<Statement> script(String text) {
        return placedScript(text).stream().map(ScriptStatement::statement).toList();
    }

    /** Statements that know where in the text they stand. */
    public static List<ScriptStatement> placedScript(String text) {
        return new StatementParser(new Tokens(text)).script();
    }

    /** The statements of a script, each of which can be parsed by itself. It fails only for a text past {@link #MAX_CHARACTERS}. */
    public static List<StatementText> split(String text) {
        return new ScriptSplitter(text).split();
    }

    public static Statement statement(String text) {
        return whole(text, tokens -> new StatementParser(tokens).statement());
    }

    public static Query query(String text) {
        return whole(text, tokens -> new QueryParser(tokens).query());
    }

    /** One expression, which may have an alias. */
    public static Expression expression(String text) {
        return whole(text, tokens -> new QueryParser(tokens).expressions().aliased());
    }

    /** A key as {@code system.tables} lists it: perhaps empty; directions are dropped. */
    public static List<Expression> expressions(String text) {
        if (text.isBlank()) {
            return List.of();
        }
        List<OrderItem> items = whole(text, tokens -> tokens.commaSeparated(definitions(tokens)::keyItem));
        return items.size() == 1
                ? Expressions.tupleElements(items.get(0).expression())
                : items.stream().map(OrderItem::expression).toList();
    }

    public static TypeSyntax type(String text) {
        return whole(text, tokens -> new TypeParser(tokens, new QueryParser(tokens).expressions()).type());
    }

    /** What follows {@code ENGINE =}, as in the {@code engine_full} of {@code system.tables}. */
    public static EngineClause engine(String text) {
        return whole(text, tokens -> definitions(tokens).engine(List.of()));
    }

    /** {@code table} or {@code database.table}, with any quoting. */
    public static TableName tableName(String text) {
        return whole(text, Tokens::tableName);
    }

    public static String print(Expression expression) {
        return ExpressionPrinter.print(expression);
    }

    public static String print(Query query) {
        return QueryPrinter.print(query);
    }

    public static String print(TypeSyntax type) {
        return ExpressionPrinter.type(type);
    }

    public static String print(EngineClause engine) {
        return DefinitionPrinter.engine(engine);
    }

    public static String print(RefreshClause refresh) {
        return DefinitionPrinter.refresh(refresh);
    }

    public static String print(Statement.Definition definition) {
        return DefinitionPrinter.print(definition);
    }

    /** The name of the result column for an item of SELECT, such as {@code plus(a, 1)}. */
    public static String columnName(Expression expression) {
        return ColumnNames.of(expression);
    }

    private static DefinitionParser definitions(Tokens tokens) {
        QueryParser queries = new QueryParser(tokens);
        return new DefinitionParser(tokens, queries.expressions(), queries);
    }

    private static <T> T whole(String text, Function<Tokens, T> parser) {
        Tokens tokens = new Tokens(text);
        T result = parser.apply(tokens);
        tokens.accept(";");
        if (!tokens.at(Token.Kind.END)) {
            throw tokens.expected("the end of the text");
        }
        return result;
    }
}
