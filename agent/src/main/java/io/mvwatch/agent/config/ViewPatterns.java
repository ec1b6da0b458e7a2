package io.mvwatch.agent.config;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Patterns over {@code database.view}, in which {@code *} stands for any text. One without a dot names a database. */
public final class ViewPatterns {
    private final List<com.google.re2j.Pattern> patterns;

    private final List<String> globs;

    ViewPatterns(List<String> globs) {
        this.globs = globs;
        this.patterns = globs.stream()
                .map(glob -> Arrays.stream((glob.contains(".") ? glob : glob + ".*").split("\\*", -1))
                        .map(com.google.re2j.Pattern::quote)
                        .collect(joining(".*", "(?s)", "")))
                .map(com.google.re2j.Pattern::compile)
                .toList();
    }

    public boolean matches(String qualifiedName) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(qualifiedName));
    }

    /** A sentence for each pattern that matches none of the views; {@code key} is where the patterns stand. */
    Stream<String> unmatched(String key, List<String> views) {
        return IntStream.range(0, globs.size())
                .filter(index -> views.stream().noneMatch(patterns.get(index)::matches))
                .mapToObj(globs::get)
                .map(glob -> "The pattern %s under %s matches no view%s"
                        .formatted(
                                glob,
                                key,
                                Spelling.suggestion(
                                                glob,
                                                glob.contains(".")
                                                        ? views
                                                        : views.stream()
                                                                .map(view -> view.split("\\.", 2)[0])
                                                                .toList())
                                        .map(near -> ": did you mean " + near + "?")
                                        .orElse(".")));
    }
}
