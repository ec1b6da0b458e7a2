package io.mvwatch.migrations.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.mvwatch.engine.sql.Lexeme;
import io.mvwatch.engine.sql.Quoting;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Fills the placeholders of migration tools, outside comments. */
final class Placeholders {
    private static final String NAME = "[A-Za-z_][\\w.]*+";
    /** The group that matched tells the form. The last two are also ordinary text, or ClickHouse's macros. */
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(" + NAME + "(?::\\w++)?)(?::?-([^}\\n]*+))?}"
            + "|\\{\\{\\s*+\\.?(" + NAME + ")\\s*+}}"
            + "|\\{\\s*+(\\w++)\\s*+:\\s*+Identifier\\s*+}"
            + "|\\{(\\w++)}|\\$([A-Za-z_]\\w*+)(?!\\$)");

    private static final int DEFAULT = 2;
    private static final int IDENTIFIER = 4;
    private static final int MACRO = 5;
    private static final int BARE = 6;

    private final Map<String, String> values;
    private final Map<String, Location> missing = new LinkedHashMap<>();

    Placeholders(Map<String, String> values) {
        this.values = values;
    }

    String fill(String file, String text) {
        Matcher placeholder = PLACEHOLDER.matcher(text);
        if (!placeholder.find()) {
            return text;
        }
        // Without its placeholders the text is SQL, whose comments and strings the lexer can tell.
        NavigableMap<Integer, Lexeme.Kind> kinds = new TreeMap<>();
        int offset = 0;
        for (Lexeme lexeme : Lexeme.split(
                placeholder.replaceAll(match -> "x".repeat(match.group().length())))) {
            kinds.put(offset, lexeme.kind());
            offset += lexeme.text().length();
        }
        return placeholder.replaceAll(match -> {
            Lexeme.Kind kind = requireNonNull(kinds.floorEntry(match.start())).getValue();
            return Matcher.quoteReplacement(
                    kind == Lexeme.Kind.COMMENT ? match.group() : value(match, kind, file, text));
        });
    }

    /** Names every placeholder that had no value. */
    void requireAllFilled() {
        if (!missing.isEmpty()) {
            throw new MigrationException("No value was given for "
                    + missing.entrySet().stream()
                            .map(each -> each.getKey() + " (" + each.getValue() + ")")
                            .collect(joining(", "))
                    + ": add "
                    + missing.keySet().stream()
                            .map(name -> "--var " + name + "=VALUE")
                            .collect(joining(" ")) + ".");
        }
    }

    private String value(MatchResult match, Lexeme.Kind kind, String file, String text) {
        int form = IntStream.rangeClosed(1, BARE)
                .filter(group -> match.group(group) != null)
                .findFirst()
                .orElseThrow();
        String name = match.group(form);
        String value = values.getOrDefault(name, match.group(DEFAULT));
        if (value != null) {
            return form == IDENTIFIER ? Quoting.identifier(value) : value.replaceAll("\\R", " ");
        }
        boolean optional = form == MACRO
                || (form == BARE && kind == Lexeme.Kind.STRING)
                || (form == IDENTIFIER && text.contains("param_" + name));
        if (!optional) {
            missing.computeIfAbsent(
                    name,
                    unused -> new Location(
                            file, (int) text.substring(0, match.end()).lines().count()));
        }
        return match.group();
    }
}
