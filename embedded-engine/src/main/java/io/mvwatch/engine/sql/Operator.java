package io.mvwatch.engine.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The infix operators that stand for one function each, loosest first. */
enum Operator {
    OR("or", Precedence.OR, "OR"),
    AND("and", Precedence.AND, "AND"),
    NOT_DISTINCT("isNotDistinctFrom", Precedence.IS, "<=>", "IS NOT DISTINCT FROM"),
    DISTINCT("isDistinctFrom", Precedence.IS, "IS DISTINCT FROM"),
    EQUALS("equals", Precedence.COMPARISON, "=", "=="),
    NOT_EQUALS("notEquals", Precedence.COMPARISON, "!=", "<>"),
    LESS("less", Precedence.COMPARISON, "<"),
    GREATER("greater", Precedence.COMPARISON, ">"),
    LESS_OR_EQUALS("lessOrEquals", Precedence.COMPARISON, "<="),
    GREATER_OR_EQUALS("greaterOrEquals", Precedence.COMPARISON, ">="),
    LIKE("like", Precedence.COMPARISON, "LIKE"),
    ILIKE("ilike", Precedence.COMPARISON, "ILIKE"),
    NOT_LIKE("notLike", Precedence.COMPARISON, "NOT LIKE"),
    NOT_ILIKE("notILike", Precedence.COMPARISON, "NOT ILIKE"),
    REGEXP("match", Precedence.COMPARISON, "REGEXP"),
    IN("in", Precedence.COMPARISON, "IN"),
    NOT_IN("notIn", Precedence.COMPARISON, "NOT IN"),
    GLOBAL_IN("globalIn", Precedence.COMPARISON, "GLOBAL IN"),
    GLOBAL_NOT_IN("globalNotIn", Precedence.COMPARISON, "GLOBAL NOT IN"),
    CONCAT("concat", Precedence.CONCAT, "||"),
    PLUS("plus", Precedence.SUM, "+"),
    MINUS("minus", Precedence.SUM, "-"),
    MULTIPLY("multiply", Precedence.PRODUCT, "*"),
    DIVIDE("divide", Precedence.PRODUCT, "/"),
    MODULO("modulo", Precedence.PRODUCT, "%", "MOD"),
    DIV("intDiv", Precedence.PRODUCT, "DIV");

    /** How tightly each kind of operator binds. */
    static final class Precedence {
        static final int LAMBDA = 1;
        static final int TERNARY = 2;
        static final int OR = 3;
        static final int AND = 4;
        static final int NOT = 5;
        static final int IS = 6;
        static final int BETWEEN = 7;
        static final int COMPARISON = 8;
        static final int CONCAT = 9;
        static final int SUM = 10;
        static final int PRODUCT = 11;
        static final int NEGATION = 12;

        private Precedence() {}
    }

    private record Spelling(Operator operator, List<String> words) {}

    private static final Map<String, List<Spelling>> BY_FIRST_WORD = new HashMap<>();
    private static final Map<String, Operator> PRINTED = new HashMap<>();

    static {
        for (Operator operator : values()) {
            for (String spelling : List.of(operator.symbol, operator.alternative)) {
                List<String> words = List.of(spelling.split(" ", -1));
                BY_FIRST_WORD
                        .computeIfAbsent(words.get(0), word -> new ArrayList<>())
                        .add(new Spelling(operator, words));
            }
            if (operator != REGEXP && operator != CONCAT && operator != DIV) {
                PRINTED.put(operator.function, operator);
            }
        }
    }

    final String function;
    final int precedence;
    final String symbol;
    private final String alternative;

    Operator(String function, int precedence, String symbol) {
        this(function, precedence, symbol, symbol);
    }

    Operator(String function, int precedence, String symbol, String alternative) {
        this.function = function;
        this.precedence = precedence;
        this.symbol = symbol;
        this.alternative = alternative;
    }

    /** Consumes the next operator if it binds at least as tightly as the minimum. */
    static @Nullable Operator accept(Tokens tokens, int minimum) {
        for (Spelling spelling : BY_FIRST_WORD.getOrDefault(tokens.peek().keyword(), List.of())) {
            if (spelling.operator().precedence >= minimum
                    && tokens.accept(spelling.words().toArray(String[]::new))) {
                return spelling.operator();
            }
        }
        return null;
    }

    /** The operator as which ClickHouse prints the call, if any. */
    static @Nullable Operator printing(Expression.Call call) {
        Operator operator = PRINTED.get(call.name());
        int count = call.arguments().size();
        return operator != null && (count == 2 || (count > 2 && operator.isVariadic())) ? operator : null;
    }

    /** Whether a chain of this operator is one call with many arguments. */
    boolean isVariadic() {
        return this == AND || this == OR || this == CONCAT;
    }
}
