package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Token.Kind;
import java.util.Set;

/** Parses data types. */
final class TypeParser {
    /** Words that continue a standard SQL type's name, as in DOUBLE PRECISION. */
    private static final Set<String> SUFFIXES = Set.of("PRECISION", "VARYING", "SIGNED", "UNSIGNED", "LARGE", "OBJECT");

    private final Tokens tokens;
    private final ExpressionParser expressions;

    TypeParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    TypeSyntax type() {
        if (!tokens.peek().isName() || !Quoting.isWord(tokens.peek().text())) {
            throw tokens.expected("a data type");
        }
        StringBuilder name = new StringBuilder(tokens.name());
        while (tokens.peek().isAny(SUFFIXES)) {
            name.append(' ').append(tokens.next().keyword());
        }
        if (!tokens.accept("(")) {
            return TypeSyntax.of(name.toString());
        }
        boolean json = name.toString().equalsIgnoreCase("JSON");
        return new TypeSyntax(name.toString(), tokens.nested(2, () -> tokens.until(")", () -> argument(json))));
    }

    private TypeArgument argument(boolean json) {
        Token first = tokens.peek();
        Token second = tokens.peek(1);
        if (first.kind() == Kind.STRING && second.is("=")) {
            String label = tokens.string();
            tokens.next();
            return new TypeArgument.EnumValue(label, tokens.integer());
        }
        if (!first.isName() || (isConstant(first) && !second.isName())) {
            return new TypeArgument.Value(expressions.expression());
        }
        if (json && tokens.accept("SKIP")) {
            return new TypeArgument.Option(
                    tokens.accept("REGEXP")
                            ? "SKIP REGEXP " + Quoting.string(tokens.string())
                            : "SKIP " + Quoting.identifier(tokens.dottedName()));
        }
        if (second.is("=")) {
            String option = Quoting.identifier(tokens.name());
            tokens.next();
            return new TypeArgument.Option(option + " = " + tokens.integer());
        }
        boolean named = second.is(".") || (second.isName() && !isSuffix(first, second));
        return named ? new TypeArgument.Field(tokens.dottedName(), type()) : type();
    }

    private static boolean isSuffix(Token first, Token second) {
        return first.kind() == Kind.WORD && second.isAny(SUFFIXES) && !second.is("OBJECT");
    }

    private static boolean isConstant(Token token) {
        return token.is("NULL") || token.is("TRUE") || token.is("FALSE");
    }
}
