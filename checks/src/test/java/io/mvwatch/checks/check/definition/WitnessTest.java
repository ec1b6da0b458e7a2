package io.mvwatch.checks.check.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.finding.Counterexample;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SandboxExtension.class)
class WitnessTest {
    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SummingMergeTree     | SELECT dock, avg(cents) AS n FROM rides GROUP BY dock
            SummingMergeTree     | SELECT dock, uniqExact(rider) AS n FROM rides WHERE dock = 'east' AND cents > 300 GROUP BY dock
            AggregatingMergeTree | SELECT dock, count() AS n FROM rides GROUP BY dock
            ReplacingMergeTree   | SELECT dock, sum(cents) AS n FROM rides GROUP BY dock
            MergeTree            | SELECT dock, count() AS n FROM rides GROUP BY dock
            SummingMergeTree     | SELECT dock, count() AS n FROM rides GROUP BY dock HAVING n >= 13
            SummingMergeTree     | SELECT dock, sum(cents) AS n FROM rides GROUP BY dock HAVING n > 5000
            SummingMergeTree     | SELECT dock, count() AS n FROM (SELECT dock, rider FROM rides GROUP BY ALL) GROUP BY dock
            MergeTree            | SELECT DISTINCT dock, rider AS n FROM rides
            MergeTree            | SELECT dock, cents AS n FROM rides ORDER BY cents DESC LIMIT 3
            MergeTree            | SELECT dock, row_number() OVER (ORDER BY ts) AS n FROM rides
            """)
    void clickHouseAgreesWithTheWitness(String engine, String query, TestDatabase database) {
        database.execute(Definitions.RIDES + "CREATE TABLE target (dock String, n Float64) ENGINE = " + engine
                + " ORDER BY dock; CREATE MATERIALIZED VIEW mv TO target AS " + query);

        Counterexample witness =
                Definitions.findings(database, "mv").get(0).evidence().witness();

        assertThat(witness).isNotNull();
        assertThat(witness.asOneInsert()).isNotEqualTo(witness.asTwoInserts());
        String first = values(witness.firstInsert());
        String second = values(witness.secondInsert());
        String insert =
                "INSERT INTO rides (" + String.join(", ", witness.firstInsert().columns()) + ") VALUES ";
        assertThat(after(database, insert + first + ", " + second))
                .containsExactlyInAnyOrderElementsOf(witness.asOneInsert().rows());
        assertThat(after(database, insert + first + ";" + insert + second))
                .containsExactlyInAnyOrderElementsOf(witness.asTwoInserts().rows());
    }

    @Test
    void aFlawStandsWithoutAWitnessWhereTheEngineDeclines(TestDatabase database) {
        database.execute(
                Definitions.RIDES
                        + "CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY dock AS SELECT dock, entropy(rider) AS n FROM rides GROUP BY dock");

        assertThat(Definitions.findings(database, "mv").get(0))
                .extracting(Finding::code, Finding::evidence)
                .containsExactly(FindingCode.UNMERGEABLE_AGGREGATE, Evidence.NONE);
    }

    private static String values(TextTable table) {
        return table.rows().stream()
                .map(row -> "(" + String.join(", ", row) + ")")
                .collect(Collectors.joining(", "));
    }

    private static List<List<String>> after(TestDatabase database, String inserts) {
        return database.query("TRUNCATE TABLE target;" + inserts
                        + "; OPTIMIZE TABLE target FINAL; SELECT dock, n FROM target")
                .lines()
                .map(line -> List.of(line.split("\t")))
                .toList();
    }
}
