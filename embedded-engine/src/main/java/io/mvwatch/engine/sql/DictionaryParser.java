package io.mvwatch.engine.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Parses what follows the name in CREATE DICTIONARY. */
record DictionaryParser(Tokens tokens, ExpressionParser expressions) {
    private static final Set<String> KEPT_SOURCE_ARGUMENTS = Set.of(
            "HOST", "PORT", "DB", "DATABASE", "TABLE", "QUERY", "WHERE", "NAME", "UPDATE_FIELD", "INVALIDATE_QUERY");

    DictionaryDefinition definition() {
        tokens.expect("(");
        List<DictionaryDefinition.Attribute> attributes = tokens.until(")", this::attribute);
        List<String> key = List.of();
        DictionaryDefinition.Clause source = null;
        DictionaryDefinition.Clause layout = null;
        Map<String, Expression> range = Map.of();
        long lifetime = 0;
        while (true) {
            if (tokens.accept("PRIMARY", "KEY")) {
                key = tokens.accept("(") ? tokens.until(")", tokens::name) : tokens.commaSeparated(tokens::name);
            } else if (tokens.accept("SOURCE")) {
                source = tokens.parenthesized(this::source);
            } else if (tokens.accept("LAYOUT")) {
                layout = tokens.parenthesized(this::clause);
            } else if (tokens.accept("LIFETIME")) {
                lifetime = tokens.parenthesized(this::lifetime);
            } else if (tokens.accept("RANGE")) {
                range = tokens.parenthesized(this::pairs);
            } else if (tokens.at("SETTINGS", "(")) {
                tokens.next();
                tokens.skip();
            } else if (key.isEmpty() || source == null || layout == null) {
                throw tokens.expected(key.isEmpty() ? "PRIMARY KEY" : source == null ? "SOURCE" : "LAYOUT");
            } else {
                List<String> bounds = Stream.of("MIN", "MAX")
                        .filter(range::containsKey)
                        .map(range::get)
                        .map(DictionaryDefinition::text)
                        .toList();
                return new DictionaryDefinition(attributes, key, source, layout, lifetime, bounds);
            }
        }
    }

    private DictionaryDefinition.Attribute attribute() {
        String name = tokens.name();
        TypeSyntax type = new TypeParser(tokens, expressions).type();
        Expression absent = null;
        Expression expression = null;
        while (true) {
            if (tokens.accept("DEFAULT")) {
                absent = expressions.expression();
            } else if (tokens.accept("EXPRESSION")) {
                expression = expressions.expression();
            } else if (tokens.peek().isAny(Set.of("HIERARCHICAL", "BIDIRECTIONAL", "INJECTIVE", "IS_OBJECT_ID"))) {
                tokens.next();
            } else {
                return new DictionaryDefinition.Attribute(name, type, absent, expression);
            }
        }
    }

    /** Credentials, and the addresses of other systems, are not kept. */
    private DictionaryDefinition.Clause source() {
        DictionaryDefinition.Clause source = clause();
        Map<String, Expression> kept = new HashMap<>(source.arguments());
        kept.keySet().retainAll(source.name().equals("CLICKHOUSE") ? KEPT_SOURCE_ARGUMENTS : Set.of());
        return new DictionaryDefinition.Clause(source.name(), Map.copyOf(kept));
    }

    private DictionaryDefinition.Clause clause() {
        String name = tokens.name().toUpperCase(Locale.ROOT);
        return new DictionaryDefinition.Clause(name, tokens.at("(") ? tokens.parenthesized(this::pairs) : Map.of());
    }

    private long lifetime() {
        long longest = 0;
        while (!tokens.at(")")) {
            if (!tokens.accept("MIN")) {
                tokens.accept("MAX");
            }
            longest = Math.max(longest, tokens.integer());
        }
        return longest;
    }

    /** {@code name value name value …}; a value in parentheses, such as a replica or a header, is passed over. */
    private Map<String, Expression> pairs() {
        Map<String, Expression> pairs = new HashMap<>();
        while (!tokens.at(")")) {
            String name = tokens.name().toUpperCase(Locale.ROOT);
            if (tokens.at("(")) {
                tokens.skip();
            } else {
                pairs.put(name, expressions.expression());
            }
            tokens.accept(",");
        }
        return pairs;
    }
}
