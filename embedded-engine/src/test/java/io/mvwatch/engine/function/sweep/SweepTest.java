package io.mvwatch.engine.function.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.sandbox.testing.SandboxExtension;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compares functions with ClickHouse over whole grids of types and values. {@code -Dsweep=PATTERN} picks lines. */
class SweepTest {
    @TestFactory
    Stream<DynamicTest> agreesWithClickHouse() {
        Pattern wanted = Pattern.compile(System.getProperty("sweep", ""));
        return Sweep.all()
                .filter(sweep ->
                        wanted.matcher(sweep.file() + ": " + sweep.template()).find())
                .map(sweep -> DynamicTest.dynamicTest(sweep.template(), () -> run(sweep)));
    }

    private static void run(Sweep sweep) {
        List<Trial> trials = sweep.expressions()
                .map(expression -> new Trial(SandboxExtension.shared(), expression, sweep.approximate()))
                .toList();
        List<String> differences = trials.parallelStream()
                .flatMap(trial -> trial.run().stream().limit(3))
                .toList();
        assertThat(differences)
                .withFailMessage(() -> String.join("\n", differences))
                .isEmpty();
        Set<String> compared = trials.stream()
                .filter(trial -> trial.compared() > 0)
                .flatMap(trial -> Sweep.functions(trial.expression()))
                .collect(Collectors.toSet());
        assertThat(sweep.expressions().flatMap(Sweep::functions).distinct().filter(name -> !compared.contains(name)))
                .as("functions that the engine always declined")
                .isEmpty();
    }
}
