package io.mvwatch.checks.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A history of real SQL, with what an audit must say of it. */
record VerdictCase(String title, Map<String, String> verdicts, List<String> says, String script) {
    static List<VerdictCase> in(String file) {
        try (InputStream text = requireNonNull(VerdictCase.class.getResourceAsStream("/verdicts/" + file))) {
            return Arrays.stream(new String(text.readAllBytes(), UTF_8).split("(?m)^-- case: "))
                    .skip(1)
                    .map(VerdictCase::parse)
                    .toList();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static VerdictCase parse(String text) {
        Function<String, List<String>> header = name -> text.lines()
                .filter(line -> line.startsWith("-- " + name + ": "))
                .map(line -> line.substring(name.length() + 5))
                .toList();
        Map<String, String> verdicts = header.apply("expect").stream()
                .flatMap(line -> Arrays.stream(line.split(" ")))
                .map(each -> each.split("="))
                .collect(toMap(pair -> pair.length == 1 ? "mv" : pair[0], pair -> pair[pair.length - 1]));
        return new VerdictCase(
                text.lines().findFirst().orElseThrow(),
                verdicts,
                header.apply("says"),
                text.lines().skip(1).filter(line -> !line.startsWith("--")).collect(joining("\n")));
    }
}
