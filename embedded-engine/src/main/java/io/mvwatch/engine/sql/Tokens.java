package io.mvwatch.engine.sql;

import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.error.SyntaxException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Token.Kind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parsers' cursor over the tokens. It also enforces the limits on size and depth. */
final class Tokens {
    private final String source;
    private final Lexer lexer;
    private final Map<String, Literal.Text> parameters;
    private final List<Token> buffer = new ArrayList<>();
    private final Set<String> missingParameters = new LinkedHashSet<>();
    private int index;
    private int previousStart;
    private int previousEnd;
    private long size;
    private int depth;

    /** The depth of the lowest node under the innermost {@link #nested} call. */
    private int deepest;

    Tokens(String source) {
        this(source, 0, Map.of());
    }

    /** Tokens from an offset on, with the values of the query parameters that are known. */
    Tokens(String source, int start, Map<String, Literal.Text> parameters) {
        requireLengthWithinLimit(source);
        this.source = source;
        this.parameters = parameters;
        this.lexer = new Lexer(source);
        lexer.moveTo(start);
        previousStart = start;
        previousEnd = start;
    }

    static void requireLengthWithinLimit(String source) {
        if (source.length() > Sql.MAX_CHARACTERS) {
            throw exceeded("is longer than", Sql.MAX_CHARACTERS, "characters");
        }
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        while (buffer.size() <= index + ahead) {
            buffer.add(lexer.next());
        }
        return buffer.get(index + ahead);
    }

    Token next() {
        Token token = peek();
        index++;
        previousStart = token.start();
        previousEnd = token.end();
        grow(1);
        return token;
    }

    /** Whether these keywords or symbols come next. */
    boolean at(String... sequence) {
        for (int ahead = 0; ahead < sequence.length; ahead++) {
            if (!peek(ahead).is(sequence[ahead])) {
                return false;
            }
        }
        return true;
    }

    boolean at(Kind kind) {
        return peek().kind() == kind;
    }

    boolean atStatementEnd() {
        return at(Kind.END) || at(";");
    }

    /** Whether a query starts here, perhaps inside parentheses. */
    boolean atQuery(int ahead) {
        int offset = ahead;
        while (peek(offset).is("(") && offset < Sql.MAX_DEPTH) {
            offset++;
        }
        return peek(offset).is("SELECT")
                || peek(offset).is("WITH")
                || peek(offset).is("FROM");
    }

    boolean accept(String... sequence) {
        if (!at(sequence)) {
            return false;
        }
        for (int count = 0; count < sequence.length; count++) {
            next();
        }
        return true;
    }

    void expect(String... sequence) {
        for (String each : sequence) {
            if (!accept(each)) {
                throw expected(Quoting.isWord(each) ? each : "'" + each + "'");
            }
        }
    }

    /** Consumes the keyword that names one of the constants, if one comes next. */
    <E extends Enum<E>> Optional<E> acceptOneOf(List<E> constants) {
        for (E constant : constants) {
            if (accept(constant.name())) {
                return Optional.of(constant);
            }
        }
        return Optional.empty();
    }

    String name() {
        if (atNameParameter()) {
            next();
            String name = next().text();
            expect(":", "Identifier", "}");
            return parameter(name).map(Literal.Text::value).orElse("{" + name + ":Identifier}");
        } else if (!peek().isName()) {
            throw expected("a name");
        }
        return next().text();
    }

    boolean atNameParameter() {
        return at("{") && peek(1).isName() && peek(2).is(":") && peek(3).is("Identifier");
    }

    /** The value of a query parameter; one without a value is noted for its statement. */
    Optional<Literal.Text> parameter(String name) {
        if (!parameters.containsKey(name)) {
            missingParameters.add(name);
        }
        return Optional.ofNullable(parameters.get(name));
    }

    /** A name with any dots in it, as columns of a Nested have. */
    String dottedName() {
        StringBuilder name = new StringBuilder(name());
        while (accept(".")) {
            name.append('.').append(name());
        }
        return name.toString();
    }

    TableName tableName() {
        String first = name();
        return accept(".") ? new TableName(first, name()) : TableName.unqualified(first);
    }

    String string() {
        if (!at(Kind.STRING)) {
            throw expected("a string");
        }
        return next().text();
    }

    /** A whole number with an optional sign. */
    long integer() {
        boolean negative = accept("-");
        if (!at(Kind.NUMBER) || !peek().text().matches("[0-9]{1,18}")) {
            throw expected("a whole number");
        }
        return Long.parseLong(next().text()) * (negative ? -1 : 1);
    }

    <T> List<T> commaSeparated(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (accept(","));
        return List.copyOf(elements);
    }

    /** Elements up to and including the closing symbol; there may be none, or a trailing comma. */
    <T> List<T> until(String closing, Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        while (!accept(closing)) {
            elements.add(element.get());
            if (!accept(",") && !at(closing)) {
                throw expected("',' or '" + closing + "'");
            }
        }
        return List.copyOf(elements);
    }

    <T> T parenthesized(Supplier<T> content) {
        expect("(");
        T result = content.get();
        expect(")");
        return result;
    }

    /** Skips one token, or a whole group if it opens a parenthesis. */
    void skip() {
        int open = 0;
        do {
            if (atStatementEnd()) {
                throw expected(open > 0 ? "')'" : "more");
            }
            open += at("(") ? 1 : at(")") ? -1 : 0;
            next();
        } while (open > 0);
    }

    /** Skips to the end of the current element of a list. */
    void skipElement() {
        while (!atStatementEnd() && !at(",") && !at(")") && !(at("SETTINGS") && peek(2).is("="))) {
            skip();
        }
    }

    void skipStatement() {
        while (!atStatementEnd()) {
            skip();
        }
    }

    /** The source from the start of the token to the end of the last one consumed. */
    String textFrom(Token first) {
        return source.substring(first.start(), Math.max(first.start(), previousEnd));
    }

    ScriptStatement statementFrom(Token first, Statement statement, List<Setting> settings) {
        List<String> missing = List.copyOf(missingParameters);
        missingParameters.clear();
        return new ScriptStatement(statement, settings, source, first.start(), previousEnd, missing);
    }

    /** The line, column and text of the last token consumed. */
    String lastPlace() {
        return ScriptStatement.place(source, previousStart);
    }

    /** Consumes the source, unparsed, up to the first match of the terminator or to the end. */
    String rawUntil(Pattern terminator) {
        Matcher matcher = terminator.matcher(source);
        int start = previousEnd;
        previousEnd = matcher.find(start) ? matcher.start() : source.length();
        buffer.clear();
        index = 0;
        lexer.moveTo(previousEnd);
        return source.substring(start, previousEnd);
    }

    /** Starts a statement or a row of VALUES: the size limit applies to each by itself. */
    void startUnit() {
        buffer.subList(0, index).clear();
        index = 0;
        size = 0;
    }

    /** Runs the parser, and rewinds if it returns null or meets a syntax error. */
    <T> Optional<T> attempt(Supplier<@Nullable T> parser) {
        int startIndex = index;
        int startEnd = previousEnd;
        Optional<T> result;
        try {
            result = Optional.ofNullable(parser.get());
        } catch (SyntaxException notThisForm) {
            result = Optional.empty();
        }
        if (result.isEmpty()) {
            index = startIndex;
            previousEnd = startEnd;
        }
        return result;
    }

    /** Parses something that lies the given number of levels further down the tree. */
    <T> T nested(int levels, Supplier<T> parser) {
        int outerDeepest = deepest;
        depth += levels;
        deepest = depth;
        try {
            checkDepth();
            return parser.get();
        } finally {
            depth -= levels;
            deepest = Math.max(outerDeepest, deepest);
        }
    }

    /** Records that what was just parsed became a child, as the left side of {@code a + b} does. */
    void pushDown(int levels) {
        deepest += levels;
        checkDepth();
    }

    long size() {
        return size;
    }

    /** Counts tokens, including those that a shorthand such as BETWEEN repeats. */
    void grow(long count) {
        size += count;
        if (size > Sql.MAX_TOKENS) {
            throw exceeded("has a statement of more than", Sql.MAX_TOKENS, "tokens");
        }
    }

    SyntaxException expected(String what) {
        return error(peek(), "expected " + what);
    }

    SyntaxException error(Token token, String problem) {
        return lexer.error(token.start(), problem);
    }

    UnsupportedException unsupported(String what) {
        return new UnsupportedException(what);
    }

    private void checkDepth() {
        if (deepest > Sql.MAX_DEPTH) {
            throw exceeded("nests or chains deeper than", Sql.MAX_DEPTH, "levels");
        }
    }

    private static LimitException exceeded(String how, int limit, String unit) {
        return new LimitException(String.format(Locale.ROOT, "The SQL %s the limit of %,d %s", how, limit, unit));
    }
}
