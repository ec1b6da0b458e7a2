package io.mvwatch.engine.function.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One line of a file in {@code sweeps/}: an expression in which {@code {a|b}} stands for each alternative,
 * {@code $name} for a column of samples and {@code $name.1} for the first such column again, and {@code @@name} for an array of all the samples. Under a
 * leading {@code ~} floats may differ in their last bits.
 */
public record Sweep(String file, String template, boolean approximate) {
    private static final List<String> FILES = List.of(
            "operators",
            "conditionals",
            "conversions",
            "dates",
            "maths",
            "strings",
            "arrays",
            "encodings",
            "json",
            "web",
            "aggregates");
    private static final Pattern WHOLE_SAMPLE = Pattern.compile("@@(\\w+)");
    private static final Pattern FUNCTION =
            Pattern.compile("\\b\\w+(?=\\()|(?<=(?:arrayReduce|initializeAggregation)\\(')\\w+");
    private static final Pattern CHOICE = Pattern.compile("\\{([^{}]*)}");

    public static Stream<Sweep> all() {
        return FILES.stream()
                .flatMap(file -> lines(file + ".sql").stream()
                        .map(line -> new Sweep(file, line.replaceFirst("^~", ""), line.startsWith("~"))));
    }

    public Stream<String> expressions() {
        return expand(template)
                .map(text -> WHOLE_SAMPLE
                        .matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                Sample.ALL.get(found.group(1)).array())));
    }

    /** The names that an expression calls, with those of the aggregates that it names in a string. */
    static Stream<String> functions(String expression) {
        return FUNCTION.matcher(expression).results().map(MatchResult::group);
    }

    static List<String> lines(String file) {
        try (InputStream stream = Sweep.class.getResourceAsStream("/sweeps/" + file)) {
            return new String(stream.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<String> expand(String text) {
        Matcher choice = CHOICE.matcher(text);
        if (!choice.find()) {
            return Stream.of(text);
        }
        return Stream.of(choice.group(1).split("\\|", -1))
                .flatMap(option -> expand(text.substring(0, choice.start()) + option + text.substring(choice.end())));
    }
}
