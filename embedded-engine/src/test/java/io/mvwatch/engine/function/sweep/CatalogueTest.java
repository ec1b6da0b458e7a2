package io.mvwatch.engine.function.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.engine.aggregate.Aggregates;
import io.mvwatch.engine.function.Declaration;
import io.mvwatch.engine.function.standard.StandardFunctions;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the sweeps and the list in docs/functions.md in step with what is registered. */
class CatalogueTest {
    private static final Path PAGE = Path.of(System.getProperty("basedir", "."), "..", "docs", "functions.md");
    private static final String START = "<!-- The rest is generated: run CatalogueTest with -Dregenerate=true. -->\n";

    @Test
    void everyScalarFunctionIsInASweep() {
        assertThat(StandardFunctions.REGISTRY.declarations().stream().map(Declaration::name))
                .hasSizeGreaterThanOrEqualTo(300)
                .isSubsetOf(swept());
    }

    @Test
    void everyAggregateAndCombinatorIsInASweep() {
        Set<String> names = swept();
        assertThat(Aggregates.aliasesByName().keySet())
                .isSubsetOf(names.stream()
                        .flatMap(name -> Aggregates.baseName(name).stream())
                        .toList());
        assertThat(Aggregates.combinators())
                .allMatch(suffix -> names.stream().anyMatch(name -> Aggregates.exists(name) && name.endsWith(suffix)));
    }

    /** A call is taken for an aggregate first. */
    @Test
    void noScalarFunctionHasTheNameOfAnAggregate() {
        assertThat(StandardFunctions.REGISTRY.declarations().stream()
                        .flatMap(function -> Stream.concat(Stream.of(function.name()), function.aliases().stream()))
                        .flatMap(name -> Stream.of(name, name.toLowerCase(Locale.ROOT))))
                .noneMatch(Aggregates::exists);
    }

    @Test
    void everyNameExistsInClickHouse() {
        Set<String> theirs = Set.copyOf(SandboxExtension.shared()
                .query("SELECT lower(name) FROM system.functions", "TSV")
                .lines()
                .toList());
        Stream<String> scalars = StandardFunctions.REGISTRY.declarations().stream()
                .flatMap(function -> Stream.concat(Stream.of(function.name()), function.aliases().stream()));
        Stream<String> aggregates = Aggregates.aliasesByName().entrySet().stream()
                .flatMap(function -> Stream.concat(Stream.of(function.getKey()), function.getValue().stream()));
        assertThat(Stream.concat(scalars, aggregates).filter(name -> !theirs.contains(name.toLowerCase(Locale.ROOT))))
                .isEmpty();
    }

    @Test
    void thePageListsWhatIsRegistered() throws IOException {
        String page = Files.readString(PAGE);
        String wanted = page.substring(0, page.indexOf(START)) + START + list();
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(PAGE, wanted);
        }
        assertThat(PAGE)
                .as("docs/functions.md is stale: run this test with -Dregenerate=true")
                .content(StandardCharsets.UTF_8)
                .isEqualTo(wanted);
    }

    private static Set<String> swept() {
        return Sweep.all().flatMap(Sweep::expressions).flatMap(Sweep::functions).collect(Collectors.toSet());
    }

    private static String list() {
        List<Declaration> scalars = StandardFunctions.REGISTRY.declarations();
        StringBuilder text = new StringBuilder(
                "\n## Aggregate functions\n\n%d functions; aliases are in brackets.\n\n%s\n\nCombinators: %s.\n\n## Scalar functions\n\n%d functions; aliases are in brackets.\n"
                        .formatted(
                                Aggregates.aliasesByName().size(),
                                names(Aggregates.aliasesByName()),
                                Aggregates.combinators().stream()
                                        .map(suffix -> "`-" + suffix + "`")
                                        .collect(Collectors.joining(", ")),
                                scalars.size()));
        scalars.stream()
                .collect(Collectors.groupingBy(
                        Declaration::family,
                        LinkedHashMap::new,
                        Collectors.toMap(Declaration::name, Declaration::aliases)))
                .forEach((family, functions) -> text.append("\n### ")
                        .append(family)
                        .append("\n\n")
                        .append(names(functions))
                        .append('\n'));
        return text.toString();
    }

    private static String names(Map<String, List<String>> aliasesByName) {
        return aliasesByName.keySet().stream()
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .map(name -> "`" + name + "`"
                        + (aliasesByName.get(name).isEmpty()
                                ? ""
                                : " (" + String.join(", ", aliasesByName.get(name)) + ")"))
                .collect(Collectors.joining(", "));
    }
}
