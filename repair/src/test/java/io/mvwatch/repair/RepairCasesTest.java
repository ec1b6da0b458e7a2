package io.mvwatch.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Each case is a history with a fault, and its header says what mends it: {@code add}, {@code replace}, which needs the
 * flag, or {@code none}. Cases take turns to be repaired by the printed script and by the command; {@code -Dboth} tries both.
 */
@ExtendWith(SandboxExtension.class)
class RepairCasesTest {
    private record Case(String title, String mends, List<String> says, String script) {}

    @TestFactory
    Stream<DynamicTest> cases(ClickHouse server) throws IOException {
        List<Case> cases = new ArrayList<>();
        for (String file : List.of("adding.sql", "replacing.sql", "refusing.sql")) {
            Splitter.onPattern("(?m)^-- case: ")
                    .omitEmptyStrings()
                    .split(Resources.toString(Resources.getResource("repairs/" + file), UTF_8))
                    .forEach(text -> cases.add(parse(text)));
        }
        return cases.stream()
                .filter(each -> each.title().matches(".*(" + System.getProperty("case", "") + ").*"))
                .flatMap(each -> (System.getProperty("both") == null
                                ? Stream.of(cases.indexOf(each) % 2 == 0)
                                : Stream.of(true, false))
                        .map(printed ->
                                dynamicTest(each.title() + (printed ? ", as printed" : ", by the command"), () -> {
                                    try (Twins twins = new Twins(server, each.script())) {
                                        check(each, twins, printed);
                                    } catch (AssertionError | RuntimeException failure) {
                                        throw new AssertionError(
                                                each.title()
                                                        + (printed ? ", as printed: " : ", by the command: ")
                                                        + failure,
                                                failure);
                                    }
                                })));
    }

    private static void check(Case each, Twins twins, boolean printed) {
        Map<String, String> before = Twins.contents(twins.faulty);
        Repairs repairs = each.mends().equals("add")
                ? Repairs.of(twins)
                : Repairs.of(twins).trusting();
        if (each.mends().equals("replace")) {
            assertThat(Repairs.of(twins).findings())
                    .anySatisfy(finding -> assertThat(finding.advice()).contains("--trust-source"))
                    .flatMap(Finding::repair)
                    .noneMatch(statement -> statement.contains("DELETE"));
        }
        String said;
        if (printed) {
            List<Finding> findings = repairs.findings();
            said = findings.stream()
                    .map(finding -> finding.code().label() + " " + finding.advice())
                    .collect(joining("\n"));
            List<String> script = findings.stream()
                    .flatMap(finding -> finding.repair().stream())
                    .toList();
            assertThat(script.isEmpty()).as(said).isEqualTo(each.mends().equals("none"));
            script.forEach(twins.faulty::execute);
            if (each.mends().equals("add")) {
                script.forEach(twins.faulty::execute);
            }
        } else {
            Repairs.Outcome outcome = repairs.apply();
            said = outcome.lines();
            assertThat(outcome.good()).as(said).isEqualTo(!each.mends().equals("none"));
        }
        each.says().forEach(words -> assertThat(said).contains(words));
        assertThat(before).isNotEqualTo(Twins.contents(twins.twin));
        assertThat(Twins.contents(twins.faulty))
                .as(said)
                .isEqualTo(each.mends().equals("none") ? before : Twins.contents(twins.twin));
        if (!printed && each.mends().equals("replace")) {
            Repairs.Outcome undone = repairs.undo();
            assertThat(Twins.contents(twins.faulty)).as(undone.lines()).isEqualTo(before);
        }
    }

    private static Case parse(String text) {
        Function<String, List<String>> header = name -> text.lines()
                .filter(line -> line.startsWith("-- " + name + ": "))
                .map(line -> line.substring(name.length() + 5))
                .toList();
        return new Case(
                text.lines().findFirst().orElseThrow(),
                header.apply("mends").get(0),
                header.apply("says"),
                text.lines().skip(1).filter(line -> !line.startsWith("--")).collect(joining("\n")));
    }
}
