package io.mvwatch.agent.config;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;

/** Patterns over {@code database.view}, in which {@code *} stands for any text. One without a dot names a database. */
public final class ViewPatterns {
    private final List<com.google.re2j.Pattern> patterns;

    ViewPatterns(List<String> globs) {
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
}
