package io.mvwatch.engine.sql;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Alteration.Partition;
import io.mvwatch.engine.sql.Statement.Insert;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Parses scripts and statements. */
final class StatementParser {
    private static final Set<String> OTHER_STATEMENTS =
            Set.of("EXPLAIN", "CHECK", "RESTORE", "WATCH", "UNDROP", "ROLLBACK", "START", "EXISTS", "EXECUTE");
    private static final Set<String> OTHER_OBJECTS = Set.of("LIVE", "WINDOW", "DATABASE", "ALL");

    /** Inline data ends at a blank line or at a semicolon that ends a line. */
    static final Pattern END_OF_DATA = Pattern.compile("\\r?\\n\\r?\\n|;[ \\t]*+(?:\\r?\\n|\\z)");

    private static final Pattern BEFORE_DATA = Pattern.compile("\\A[ \\t]*+(?:\\r?\\n)?");

    private final Tokens tokens;
    private final QueryParser queries;
    private final ExpressionParser expressions;
    private final CreateParser creations;
    private final AlterParser alterations;
    private List<Setting> lastSettings = List.of();

    StatementParser(Tokens tokens) {
        this.tokens = tokens;
        this.queries = new QueryParser(tokens);
        this.expressions = queries.expressions();
        DefinitionParser definitions = new DefinitionParser(tokens, expressions, queries);
        this.creations = new CreateParser(tokens, queries, definitions);
        this.alterations = new AlterParser(tokens, queries, definitions);
    }

    List<ScriptStatement> script() {
        List<ScriptStatement> statements = new ArrayList<>();
        while (!tokens.at(Token.Kind.END)) {
            if (!tokens.accept(";")) {
                statements.add(placed());
            }
        }
        return statements;
    }

    /** The next statement, with its place. */
    ScriptStatement placed() {
        tokens.startUnit();
        Token first = tokens.peek();
        Statement statement;
        try {
            statement = statement();
        } catch (UnsupportedException | LimitException declined) {
            throw declined.at(tokens.lastPlace());
        }
        ScriptStatement placed = tokens.statementFrom(first, statement, lastSettings);
        boolean endsItself = statement instanceof Insert insert && insert.rows() instanceof Statement.Data;
        if (!endsItself && !tokens.atStatementEnd()) {
            throw tokens.expected("the end of the statement");
        }
        return placed;
    }

    Statement statement() {
        lastSettings = List.of();
        if (tokens.at("WITH")) {
            Optional<List<Select.With>> with = tokens.attempt(() -> {
                List<Select.With> elements = queries.withClause();
                return tokens.accept("INSERT") ? elements : null;
            });
            if (with.isPresent()) {
                return insertUnder(with.get());
            }
        }
        if (tokens.atQuery(0)) {
            return read();
        }
        AdministrationParser administration = new AdministrationParser(tokens);
        if (administration.isNext()) {
            return administration.statement();
        }
        Token verb = tokens.next();
        Statement statement = switch (verb.keyword()) {
            case "CREATE" -> creations.create(false);
            case "REPLACE" -> creations.create(true);
            case "INSERT" -> insert();
            case "ALTER" -> alter();
            case "DROP", "DETACH", "TRUNCATE" -> remove(Statement.Removal.valueOf(verb.keyword()));
            case "ATTACH" -> attach();
            case "RENAME" -> rename("TO");
            case "EXCHANGE" -> rename("AND");
            case "OPTIMIZE" -> optimize();
            case "DELETE" -> lightweightDelete();
            case "UPDATE" -> lightweightUpdate();
            case "SET" -> set();
            case "USE" -> use();
            case "SYSTEM" -> new SystemParser(tokens).command();
            case "DESCRIBE", "DESC" -> describe();
            case "SHOW" -> show();
            default ->
                throw verb.isAny(OTHER_STATEMENTS)
                        ? tokens.unsupported("the statement " + verb.keyword())
                        : tokens.error(verb, "expected a statement such as CREATE, INSERT or SELECT");
        };
        lastSettings = expressions.settings();
        return statement;
    }

    static EngineException unsupportedObject(Tokens tokens, String verb) {
        return tokens.peek().isAny(OTHER_OBJECTS)
                ? tokens.unsupported(verb + " " + tokens.peek().keyword())
                : tokens.expected("TABLE, VIEW or another kind of object");
    }

    private Statement read() {
        Query query = queries.query();
        if (tokens.at("INTO", "OUTFILE")) {
            throw tokens.unsupported("INTO OUTFILE");
        }
        String format = tokens.accept("FORMAT") ? tokens.name() : null;
        return new Statement.Read(query, format, expressions.settings());
    }

    /** A WITH before INSERT belongs to its SELECT. */
    private Statement insertUnder(List<Select.With> with) {
        Insert insert = insert();
        if (!(insert.rows() instanceof Statement.Selected selected)
                || !(selected.query() instanceof Select select)
                || !select.with().isEmpty()) {
            throw tokens.unsupported("WITH before an INSERT of anything but one plain SELECT");
        }
        return new Insert(
                insert.table(),
                insert.columns(),
                insert.settings(),
                new Statement.Selected(select.toBuilder().with(with).build()));
    }

    private Insert insert() {
        tokens.expect("INTO");
        tokens.accept("TABLE");
        if (tokens.at("FUNCTION") && tokens.peek(2).is("(")) {
            throw tokens.unsupported("INSERT INTO FUNCTION");
        }
        TableName table = tokens.tableName();
        List<Expression> columns = List.of();
        if (tokens.at("(") && !tokens.peek(1).is("SELECT") && !tokens.peek(1).is("WITH")) {
            tokens.next();
            columns = tokens.until(")", expressions::expression);
        }
        if (tokens.at("FROM", "INFILE")) {
            throw tokens.unsupported("INSERT … FROM INFILE");
        }
        List<Setting> settings = expressions.settings();
        return new Insert(table, columns, settings, rows());
    }

    private Statement.Rows rows() {
        if (tokens.accept("VALUES") || tokens.accept("FORMAT", "Values")) {
            List<List<Statement.Cell>> rows = new ArrayList<>();
            while (tokens.accept("(")) {
                tokens.startUnit();
                rows.add(tokens.until(")", this::cell));
                tokens.accept(",");
            }
            return new Statement.Values(rows);
        }
        if (tokens.accept("FORMAT")) {
            String format = tokens.name();
            String data = BEFORE_DATA.matcher(tokens.rawUntil(END_OF_DATA)).replaceFirst("");
            return new Statement.Data(format, data);
        }
        if (!tokens.atQuery(0)) {
            throw tokens.expected("VALUES, SELECT or FORMAT");
        }
        return new Statement.Selected(queries.query());
    }

    private Statement.Cell cell() {
        Token first = tokens.peek();
        return new Statement.Cell(expressions.expression(), tokens.textFrom(first));
    }

    private Statement alter() {
        if (!tokens.accept("TABLE")) {
            throw unsupportedObject(tokens, "ALTER");
        }
        TableName table = table();
        return new Statement.Alter(table, tokens.commaSeparated(alterations::command));
    }

    private Statement remove(Statement.Removal removal) {
        boolean dropping = removal == Statement.Removal.DROP;
        Statement statement;
        if (dropping && (tokens.at("DATABASE") || tokens.at("FUNCTION"))) {
            boolean database = tokens.next().is("DATABASE");
            boolean ifExists = tokens.accept("IF", "EXISTS");
            statement = database
                    ? new Statement.DropDatabase(tokens.name(), ifExists)
                    : new Statement.DropFunction(tokens.name(), ifExists);
        } else {
            tokens.accept("TEMPORARY");
            Statement.Removal kind = dropping && tokens.at("VIEW")
                    ? Statement.Removal.DROP_VIEW
                    : dropping && tokens.at("DICTIONARY") ? Statement.Removal.DROP_DICTIONARY : removal;
            boolean named = tokens.accept("TABLE") || tokens.accept("VIEW") || tokens.accept("DICTIONARY");
            if (!named
                    && (removal != Statement.Removal.TRUNCATE || tokens.peek().isAny(OTHER_OBJECTS))
                    && !tokens.at("IF")) {
                throw unsupportedObject(tokens, removal.name());
            }
            boolean ifExists = tokens.accept("IF", "EXISTS");
            if (tokens.at("IF", "EMPTY")) {
                throw tokens.unsupported("DROP TABLE IF EMPTY");
            }
            statement = new Statement.Remove(kind, tokens.commaSeparated(tokens::tableName), ifExists);
        }
        CreateParser.cluster(tokens);
        tokens.accept("PERMANENTLY");
        tokens.accept("SYNC");
        tokens.accept("NO", "DELAY");
        return statement;
    }

    private Statement attach() {
        Optional<Statement> byName = tokens.attempt(() -> {
            tokens.accept("MATERIALIZED");
            if (!tokens.accept("TABLE") && !tokens.accept("VIEW") && !tokens.accept("DICTIONARY")) {
                throw unsupportedObject(tokens, "ATTACH");
            }
            boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
            Statement attach = new Statement.Attach(table(), ifNotExists);
            return tokens.atStatementEnd() ? attach : null;
        });
        return byName.orElseGet(() -> creations.create(false));
    }

    private Statement rename(String separator) {
        boolean exchange = separator.equals("AND");
        if (!exchange && tokens.accept("DATABASE")) {
            boolean ifExists = tokens.accept("IF", "EXISTS");
            String from = tokens.name();
            tokens.expect("TO");
            Statement rename = new Statement.RenameDatabase(from, tokens.name(), ifExists);
            CreateParser.cluster(tokens);
            return rename;
        }
        if (!tokens.accept(exchange ? "TABLES" : "TABLE") && !tokens.accept(exchange ? "DICTIONARIES" : "DICTIONARY")) {
            throw unsupportedObject(tokens, exchange ? "EXCHANGE" : "RENAME");
        }
        List<Statement.Move> moves = tokens.commaSeparated(() -> {
            boolean ifExists = !exchange && tokens.accept("IF", "EXISTS");
            TableName from = tokens.tableName();
            tokens.expect(separator);
            return new Statement.Move(from, table(), ifExists);
        });
        return new Statement.Rename(moves, exchange);
    }

    private Statement optimize() {
        tokens.expect("TABLE");
        TableName table = table();
        Partition partition = tokens.at("PARTITION") ? alterations.partition() : Partition.ALL;
        boolean isFinal = tokens.accept("FINAL") || tokens.accept("FORCE");
        List<Expression> deduplicateBy = List.of();
        if (tokens.accept("DEDUPLICATE")) {
            deduplicateBy = tokens.accept("BY")
                    ? tokens.commaSeparated(expressions::expression)
                    : List.of(Expression.Asterisk.ALL);
        }
        return new Statement.Optimize(table, partition, isFinal, deduplicateBy, tokens.accept("CLEANUP"));
    }

    private Statement lightweightDelete() {
        tokens.expect("FROM");
        TableName table = table();
        return new Statement.Alter(table, List.of(alterations.delete()));
    }

    private Statement lightweightUpdate() {
        TableName table = table();
        tokens.expect("SET");
        return new Statement.Alter(table, List.of(alterations.update()));
    }

    private Statement set() {
        if (tokens.peek(1).isName()) {
            throw tokens.unsupported("SET " + tokens.peek().keyword());
        }
        return new Statement.ChangeSettings(expressions.assignments());
    }

    private Statement use() {
        tokens.accept("DATABASE");
        return new Statement.Use(tokens.name());
    }

    private Statement describe() {
        tokens.accept("TABLE");
        Relation relation = tokens.at("SELECT") || tokens.at("WITH")
                ? new Relation.Derived(queries.query(), null)
                : new RelationParser(tokens, expressions, queries).leaf();
        return new Statement.Describe(relation);
    }

    private Statement show() {
        if (tokens.accept("TABLES")) {
            String database = tokens.accept("FROM") || tokens.accept("IN") ? tokens.name() : "";
            if (tokens.atStatementEnd()) {
                return new Statement.ShowTables(database);
            }
        }
        throw tokens.unsupported("SHOW, other than SHOW TABLES [FROM database]");
    }

    private TableName table() {
        TableName table = tokens.tableName();
        CreateParser.cluster(tokens);
        return table;
    }
}
