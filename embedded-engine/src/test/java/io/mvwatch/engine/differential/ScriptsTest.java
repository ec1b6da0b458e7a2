package io.mvwatch.engine.differential;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the cases under {@code src/test/resources/scripts}, or with {@code -Dscripts=PATTERN} those whose name matches. */
class ScriptsTest {
    /** One case: its name, and its statements with their prefixes. */
    record ScriptCase(String name, List<String> lines) {}

    static List<ScriptCase> cases() throws IOException, URISyntaxException {
        return cases("/scripts");
    }

    static List<ScriptCase> cases(String folder) throws IOException, URISyntaxException {
        List<ScriptCase> cases = new ArrayList<>();
        try (Stream<Path> files =
                Files.list(Path.of(ScriptsTest.class.getResource(folder).toURI()))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".sql"))
                    .sorted()
                    .toList()) {
                for (String text :
                        Files.readString(file).replaceAll("\n +", " ").split("(?m)^-- case: ", -1)) {
                    List<String> lines = text.lines()
                            .filter(line -> !line.isBlank() && !line.startsWith("--"))
                            .flatMap(line -> CaseFile.expand(line).stream())
                            .map(line -> line.replace("⏎", "\n"))
                            .toList();
                    if (!lines.isEmpty()) {
                        cases.add(new ScriptCase(
                                file.getFileName() + ": " + lines.get(0), lines.subList(1, lines.size())));
                    }
                }
            }
        }
        return cases;
    }

    @TestFactory
    Stream<DynamicTest> engineAgreesWithClickHouse() throws Exception {
        Predicate<String> chosen =
                Pattern.compile(System.getProperty("scripts", "")).asPredicate();
        return cases().stream()
                .filter(script -> chosen.test(script.name()))
                .map(script -> DynamicTest.dynamicTest(script.name(), () -> {
                    try (Twins twins = new Twins()) {
                        script.lines().forEach(twins::run);
                        twins.assertAgreed();
                    }
                }));
    }
}
