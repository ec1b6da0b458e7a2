package io.mvwatch.alerting.drift;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.engine.sql.Lexeme;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SqlLayoutTest {
    private static final String STORED = "CREATE MATERIALIZED VIEW d.v TO d.t (`a, b` Map(String, UInt8), `n` UInt64)"
            + " AS SELECT f(a, ' FROM '), count() AS n FROM d.s GROUP BY a, b";
    private static final String LAID_OUT = """
            CREATE MATERIALIZED VIEW d.v TO d.t (
                `a, b` Map(String, UInt8),
                `n` UInt64
            ) AS
            SELECT
                f(a, ' FROM '),
                count() AS n
            FROM d.s
            GROUP BY a, b""";

    @Test
    void givesEachColumnAndClauseALineHoweverTheTextWasBroken() {
        assertThat(SqlLayout.of(STORED)).isEqualTo(LAID_OUT);
        assertThat(SqlLayout.of(LAID_OUT.replace(" (\n", "\n(\n") + "\n")).isEqualTo(LAID_OUT);
    }

    @Test
    void whiteSpaceCountsOnlyInsideQuotes() {
        assertThat(SqlLayout.same(STORED, LAID_OUT)).isTrue();
        assertThat(SqlLayout.same(STORED, STORED.replace("' FROM '", "'FROM'"))).isFalse();
    }

    @Test
    void losesNothingOfAnyText() {
        Random random = new Random(1);
        List<String> parts =
                List.of("'", "`", "\\", "--", "/*", "\n", "(", ")", ",", " ", "SELECT", "CREATE", "é", "😀", "1", "$");
        for (int run = 0; run < 2000; run++) {
            String text = random.ints(12, 0, parts.size()).mapToObj(parts::get).collect(joining());
            assertThat(Lexeme.split(text).stream().map(Lexeme::text).collect(joining()))
                    .isEqualTo(text);
            assertThat(SqlLayout.of(text).replaceAll("\\s", "")).isEqualTo(text.replaceAll("\\s", ""));
        }
    }
}
