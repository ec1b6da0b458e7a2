package io.mvwatch.engine.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** A statement and its printed form must be the same statement to ClickHouse's own {@code formatQuery}. */
class PrinterTest {
    /** The tree leaves out what changes no rows, and has one form for shorthands that ClickHouse keeps apart. */
    private static final Pattern NOT_KEPT = Pattern.compile(
            "CODEC|COMMENT|INDEX |PRIMARY KEY \\(name|EMPTY AS SELECT n FROM s$|FILTER \\(|DISTINCT ON| FETCH |::|:Identifier}");

    @Test
    void definitionsAndQueriesOfTheScriptsKeepTheirMeaning() throws Exception {
        List<String> statements = ScriptsTest.cases().stream()
                .flatMap(script -> script.lines().stream())
                .map(line -> line.replace("$database", "db"))
                .filter(line -> line.matches("(?s)(SELECT|WITH|CREATE (TABLE|VIEW|MATERIALIZED)).*")
                        && !line.contains(" FORMAT ")
                        && !line.contains("INSERT")
                        && !NOT_KEPT.matcher(line).find())
                .distinct()
                .toList();
        assertThat(statements).hasSizeGreaterThan(300);
        assertPrintedMeansTheSame(statements);
    }

    @Provide
    Arbitrary<List<String>> expressions() {
        Arbitrary<String> leaves =
                Arbitraries.of("a", "t.b", "`odd name`", "`select`", "1", "2.5", "'it''s'", "NULL", "true", "f()");
        return Arbitraries.recursive(() -> leaves, PrinterTest::combined, 0, 4)
                .list()
                .ofSize(20);
    }

    private static Arbitrary<String> combined(Arbitrary<String> operands) {
        Arbitrary<String> forms = Arbitraries.of(
                "%s + %s",
                "%s - %s",
                "%s * %s",
                "%s / %s",
                "(%s) = (%s)",
                "(%s) < (%s)",
                "%s AND %s",
                "%s OR %s",
                "(NOT %s) AND %s",
                "-(%s) - (%s)",
                "(%s) - (%s)",
                "(%s) * (%s)",
                "(%s) || (%s)",
                "(%s) LIKE (%s)",
                "((%s) IS NULL) OR %s",
                "g(%s)[%s]",
                "g(%s, %s).1",
                "arrayMap(x -> %s, %s)",
                "(%s ? %s : a)",
                "CASE WHEN %s THEN %s END",
                "((%s) BETWEEN 1 AND (%s))",
                "sum(%s) OVER (ORDER BY %s DESC)");
        return Combinators.combine(forms, operands, operands).as(String::formatted);
    }

    @Property(tries = 20, seed = "4", shrinking = ShrinkingMode.OFF)
    void generatedExpressionsKeepTheirMeaning(@ForAll("expressions") List<String> expressions) {
        assertPrintedMeansTheSame(List.of("SELECT " + String.join(", ", expressions)));
    }

    private static void assertPrintedMeansTheSame(List<String> statements) {
        List<String> printed = statements.stream()
                .map(Sql::statement)
                .map(statement -> statement instanceof Statement.Read read
                        ? Sql.print(read.query())
                        : Sql.print((Statement.Definition) statement))
                .toList();
        List<String> expected = formatted(statements);
        List<String> actual = formatted(printed);
        assertThat(IntStream.range(0, statements.size())
                        .filter(i -> !actual.get(i).equals(expected.get(i))
                                && !tree(actual.get(i)).equals(tree(expected.get(i))))
                        .mapToObj(i -> "\n" + expected.get(i) + "\n" + actual.get(i)))
                .isEmpty();
    }

    /** {@code formatQuery} keeps needless parentheses and the spelling {@code t.1}; its tree does not. */
    private static String tree(String statement) {
        return SandboxExtension.shared().query("EXPLAIN AST " + statement);
    }

    private static List<String> formatted(List<String> statements) {
        String array = statements.stream().map(Quoting::string).collect(Collectors.joining(", ", "[", "]"));
        return SandboxExtension.shared()
                .query("SELECT formatQuerySingleLine(arrayJoin(" + array + "))", "TSVRaw")
                .lines()
                .toList();
    }
}
