package io.mvwatch.engine.function.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.sandbox.testing.SandboxExtension;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compares functions with ClickHouse over whole grids of types and values. {@code -Dsweep=text} picks lines. */
class SweepTest {
    @TestFactory
    Stream<DynamicTest> agreesWithClickHouse() {
        return Sweep.all()
                .filter(sweep -> sweep.template().contains(System.getProperty("sweep", "")))
                .map(sweep -> DynamicTest.dynamicTest(sweep.template(), () -> run(sweep)));
    }

    private static void run(Sweep sweep) {
        List<Trial> trials = sweep.expressions()
                .map(expression -> new Trial(SandboxExtension.shared(), expression, sweep.approximate()))
                .toList();
        List<String> differences = trials.parallelStream()
                .flatMap(trial -> trial.run().stream().limit(3))
                .toList();
        assertThat(differences).isEmpty();
        assertThat(trials).as("the engine declined everything").anyMatch(trial -> trial.compared() > 0);
    }
}
