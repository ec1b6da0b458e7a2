package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Statement.IfExists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses CREATE, and the ATTACH and REPLACE forms that carry a whole definition. */
record CreateParser(Tokens tokens, QueryParser queries, DefinitionParser definitions) {

    /** What follows CREATE; the argument says whether the statement began with REPLACE. */
    Statement create(boolean replacing) {
        boolean replace = replacing || tokens.accept("OR", "REPLACE");
        security();
        tokens.accept("TEMPORARY");
        if (tokens.accept("TABLE")) {
            return table(ifExists(replace));
        }
        if (tokens.accept("MATERIALIZED", "VIEW")) {
            return materializedView(ifExists(replace));
        }
        if (tokens.accept("VIEW")) {
            return view(ifExists(replace));
        }
        if (tokens.accept("DICTIONARY")) {
            return dictionary(ifExists(replace));
        }
        if (tokens.accept("FUNCTION")) {
            return function(ifExists(replace));
        }
        if (tokens.accept("DATABASE")) {
            return database(ifExists(replace));
        }
        throw StatementParser.unsupportedObject(tokens, "CREATE");
    }

    static void cluster(Tokens tokens) {
        if (tokens.accept("ON", "CLUSTER")) {
            tokens.skip();
        }
    }

    private IfExists ifExists(boolean replace) {
        boolean skip = tokens.accept("IF", "NOT", "EXISTS");
        return replace ? IfExists.REPLACE : skip ? IfExists.SKIP : IfExists.FAIL;
    }

    private Statement database(IfExists ifExists) {
        String name = tokens.name();
        identity();
        EngineClause engine = definitions.optionalEngine(List.of());
        comment();
        return engine == null
                        || Set.of("Atomic", "Ordinary", "Memory", "Lazy", "Replicated", "Shared")
                                .contains(engine.name())
                ? new Statement.CreateDatabase(name, ifExists)
                : new Statement.CreateExternalDatabase(name, ifExists, engine.name());
    }

    private Statement dictionary(IfExists ifExists) {
        TableName name = tokens.tableName();
        identity();
        DictionaryDefinition definition = new DictionaryParser(tokens, queries.expressions()).definition();
        comment();
        return new Statement.CreateDictionary(name, ifExists, definition);
    }

    private Statement function(IfExists ifExists) {
        String name = tokens.name();
        cluster(tokens);
        tokens.expect("AS");
        Token first = tokens.peek();
        if (queries.expressions().expression() instanceof Expression.Lambda lambda) {
            return new Statement.CreateFunction(name, ifExists, lambda);
        }
        throw tokens.error(first, "expected a lambda such as (x) -> x + 1");
    }

    private Statement table(IfExists ifExists) {
        TableName name = tokens.tableName();
        String uuid = identity();
        List<Expression> primaryKey = new ArrayList<>();
        TableElements elements = definitions.elements(primaryKey);
        if (tokens.at("CLONE")) {
            throw tokens.unsupported("CREATE TABLE … CLONE AS");
        }
        EngineClause engine = definitions.optionalEngine(primaryKey);
        comment();
        Relation like = null;
        if (tokens.at("AS") && !tokens.atQuery(1)) {
            tokens.next();
            like = tokens.peek(1).is("(")
                    ? new Relation.TableFunction(
                            new RelationParser(tokens, queries.expressions(), queries).function(), null, false)
                    : Relation.Table.of(tokens.tableName());
            engine = engine == null ? definitions.optionalEngine(primaryKey) : engine;
        }
        boolean empty = tokens.accept("EMPTY");
        Query query = tokens.accept("AS") ? queries.query() : null;
        if (empty && query != null) {
            query = withoutRows(query);
        }
        if (elements.columns().isEmpty() && like == null && query == null && engine == null) {
            throw tokens.expected("a list of columns or AS");
        }
        comment();
        return new Statement.CreateTable(name, ifExists, uuid, elements, engine, like, query);
    }

    private static Query withoutRows(Query query) {
        return Select.of(List.of(Expression.Asterisk.ALL), new Relation.Derived(query, null)).toBuilder()
                .limit(new Select.Limit(Literal.of(0), null, List.of(), false))
                .build();
    }

    private Statement view(IfExists ifExists) {
        TableName name = tokens.tableName();
        identity();
        TableElements elements = definitions.elements(new ArrayList<>());
        return new Statement.CreateView(name, ifExists, elements.columns(), body());
    }

    private Statement materializedView(IfExists ifExists) {
        TableName name = tokens.tableName();
        String uuid = identity();
        RefreshClause refresh = tokens.accept("REFRESH") ? definitions.refresh() : null;
        if (tokens.accept("TO", "INNER", "UUID")) {
            tokens.string();
        }
        TableName to = tokens.accept("TO") ? tokens.tableName() : null;
        cluster(tokens);
        List<Expression> primaryKey = new ArrayList<>();
        TableElements elements = definitions.elements(primaryKey);
        EngineClause engine = definitions.optionalEngine(primaryKey);
        security();
        Token option = tokens.peek();
        boolean populate = tokens.accept("POPULATE");
        boolean empty = tokens.accept("EMPTY");
        if (to != null && engine != null) {
            throw tokens.error(option, "a view cannot have both TO and ENGINE");
        }
        return new Statement.CreateMaterializedView(
                name, ifExists, uuid, refresh, to, elements, engine, populate, empty, body());
    }

    private Query body() {
        security();
        comment();
        tokens.expect("AS");
        Query query = queries.query();
        comment();
        return query;
    }

    /** Reads UUID and ON CLUSTER, and returns the former. */
    private @Nullable String identity() {
        String uuid = tokens.accept("UUID") ? tokens.string() : null;
        cluster(tokens);
        return uuid;
    }

    private void security() {
        while (true) {
            if (tokens.accept("DEFINER")) {
                tokens.accept("=");
                do {
                    tokens.skip();
                } while (tokens.accept("@"));
            } else if (tokens.accept("SQL", "SECURITY")) {
                tokens.name();
            } else {
                return;
            }
        }
    }

    private void comment() {
        if (tokens.accept("COMMENT")) {
            tokens.string();
        }
    }
}
