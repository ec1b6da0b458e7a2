package io.mvwatch.engine.differential;

import static org.assertj.core.api.Assertions.fail;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.sandbox.QueryRefusedException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs SQL on the engine and on a real ClickHouse, and compares types and values. */
public final class Differential {
    private static final int CASES_PER_QUERY = 40;
    private static final int SHOWN_FAILURES = Integer.getInteger("failures", 40);
    private static final int SHOWN_CHARACTERS = 300;

    private record Run(Case test, Answer engine) {}

    private final List<String> failures = new ArrayList<>();

    private Differential() {}

    /** Each argument is one line of a case file: a query, or expressions, perhaps with a prefix. */
    public static void assertSameAsClickHouse(String... lines) {
        assertSameAsClickHouse(
                Stream.of(lines).map(line -> Case.parse("", line, "")).toList());
    }

    static void assertSameAsClickHouse(List<Case> cases) {
        List<String> failures = new Differential().check(cases);
        if (!failures.isEmpty()) {
            fail(
                    "%d of %d cases differ:%n%s",
                    failures.size(),
                    cases.size(),
                    String.join("\n", failures.subList(0, Math.min(failures.size(), SHOWN_FAILURES))));
        }
    }

    private List<String> check(List<Case> cases) {
        Map<List<Object>, List<Run>> batches = new LinkedHashMap<>();
        for (Case test : cases) {
            Run run = new Run(test, Answer.ofEngine(test.sql()));
            if (test.items() != null
                    && run.engine().failure() == null
                    && !test.items().contains(" FROM ")) {
                batches.computeIfAbsent(List.of(test.from(), run.engine().rows().size()), key -> new ArrayList<>())
                        .add(run);
            } else {
                checkAlone(run);
            }
        }
        for (List<Run> batch : batches.values()) {
            for (int from = 0; from < batch.size(); from += CASES_PER_QUERY) {
                checkTogether(batch.subList(from, Math.min(batch.size(), from + CASES_PER_QUERY)));
            }
        }
        return failures;
    }

    /** Asks for many cases in one SELECT. Only a case's own query can make it fail. */
    private void checkTogether(List<Run> runs) {
        if (runs.size() == 1) {
            checkAlone(runs.get(0));
            return;
        }
        Answer all = Answer.ofClickHouse(runs.stream()
                .map(run -> run.test().items())
                .collect(Collectors.joining(
                        ", ", "SELECT ", " " + runs.get(0).test().from())));
        if (all.types().size()
                != runs.stream().mapToInt(run -> run.engine().types().size()).sum()) {
            checkTogether(runs.subList(0, runs.size() / 2));
            checkTogether(runs.subList(runs.size() / 2, runs.size()));
            return;
        }
        int column = 0;
        for (Run run : runs) {
            int end = column + run.engine().types().size();
            if (!agrees(run, all.columns(column, end))) {
                checkAlone(run);
            }
            column = end;
        }
    }

    private void checkAlone(Run run) {
        Answer clickHouse = Answer.ofClickHouse(run.test().sql());
        if (!agrees(run, clickHouse)) {
            failures.add("%s %s%n    engine:     %s%n    ClickHouse: %s"
                    .formatted(
                            run.test().place(),
                            shorten(run.test().sql()),
                            describe(run.engine(), clickHouse),
                            describe(clickHouse, run.engine())));
        }
    }

    private static boolean agrees(Run run, Answer clickHouse) {
        RuntimeException failure = run.engine().failure();
        boolean bothRefuse = clickHouse.failure() != null
                && failure instanceof EngineException
                && !(failure instanceof UnsupportedException)
                && Refusal.agree(failure.getMessage(), clickHouse.failure().getMessage());
        return switch (run.test().expectation()) {
            case SAME, APPROXIMATE -> same(run, clickHouse);
            case REFUSED -> bothRefuse;
            case EITHER ->
                bothRefuse
                        || same(run, clickHouse)
                        || (failure instanceof UnsupportedException
                                && (clickHouse.types() + " " + clickHouse.rows()).contains("Variant("));
            case UNSUPPORTED -> clickHouse.failure() == null && failure instanceof UnsupportedException;
        };
    }

    /** A whole query must also agree in its column names and, under a last ORDER BY, in its order. */
    private static boolean same(Run run, Answer clickHouse) {
        Case test = run.test();
        boolean approximate = test.expectation() == Case.Expectation.APPROXIMATE;
        if (test.items() == null && !run.engine().names().equals(clickHouse.names())) {
            return false;
        }
        return run.engine().hasValuesOf(clickHouse, approximate)
                || (run.engine().sorted().hasValuesOf(clickHouse.sorted(), approximate)
                        && !(Sql.query(test.sql()) instanceof Select select
                                && !select.orderBy().isEmpty()));
    }

    /** What an answer has that the other lacks. */
    private static String describe(Answer answer, Answer other) {
        RuntimeException failure = answer.failure();
        if (failure != null) {
            boolean expected = failure instanceof EngineException || failure instanceof QueryRefusedException;
            return shorten(
                    expected
                            ? failure.getMessage()
                            : failure + " "
                                    + Arrays.toString(failure.getStackTrace()).replace("io.mvwatch.engine.", ""));
        }
        List<String> rows = IntStream.range(0, answer.rows().size())
                .filter(row -> row >= other.rows().size()
                        || !answer.rows().get(row).equals(other.rows().get(row)))
                .mapToObj(row -> "row " + (row + 1) + " " + answer.rows().get(row))
                .toList();
        String text = answer.types() + " "
                + (rows.isEmpty() && answer.types().equals(other.types()) ? answer.names() : String.join(", ", rows));
        return shorten(new String(text.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8));
    }

    private static String shorten(String text) {
        return (text.length() > SHOWN_CHARACTERS ? text.substring(0, SHOWN_CHARACTERS) + "..." : text)
                .replace('\n', ' ');
    }
}
