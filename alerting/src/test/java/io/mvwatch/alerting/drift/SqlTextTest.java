package io.mvwatch.alerting.drift;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SqlTextTest {
    @Test
    void givesEachColumnAndClauseALine() {
        assertThat(SqlText.layOut("CREATE MATERIALIZED VIEW d.v TO d.t (`a, b` Map(String, UInt8), `n` UInt64)"
                        + " AS SELECT f(a, ' FROM '), count() AS n FROM d.s GROUP BY a, b"))
                .isEqualTo("""
                        CREATE MATERIALIZED VIEW d.v TO d.t (
                            `a, b` Map(String, UInt8),
                            `n` UInt64
                        ) AS
                        SELECT
                            f(a, ' FROM '),
                            count() AS n
                        FROM d.s
                        GROUP BY a, b""");
    }

    @Test
    void losesNothingOfAnyText() {
        Random random = new Random(1);
        List<String> parts = List.of("'", "`", "\\", "--", "(", ")", ",", " ", "SELECT", "CREATE", "é", "😀", "1");
        for (int run = 0; run < 2000; run++) {
            String text = random.ints(12, 0, parts.size()).mapToObj(parts::get).collect(joining());
            assertThat(SqlText.pieces(text).stream().map(SqlText.Piece::text).collect(joining()))
                    .isEqualTo(text);
            assertThat(SqlText.layOut(text)).isEqualToIgnoringWhitespace(text);
        }
    }
}
