package io.mvwatch.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.agent.config.Spelling;
import io.mvwatch.engine.sql.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ViewFilterTest {
    @Test
    void viewNarrowsItsOwnDatabaseAndNoOther() {
        ViewFilter filter = new ViewFilter(List.of("mart", "cdc"), List.of("mart.a", "`raw`.b"));
        assertThat(Stream.of("mart.a", "mart.b", "cdc.a", "raw.a", "raw.b")
                        .filter(name -> filter.test(Sql.tableName(name))))
                .containsExactly("mart.a", "cdc.a", "raw.b");
    }

    @Test
    void suggestsANameOnlyIfItIsNear() {
        List<String> names = List.of("mart.revenue_mv", "mart.errors_mv");
        assertThat(Stream.of("mart.revenu_mv", "REVENUE", "mart.reveneu_mv", "logs.raw")
                        .map(typed -> Spelling.suggestion(typed, names).orElse("")))
                .containsExactly("mart.revenue_mv", "mart.revenue_mv", "mart.revenue_mv", "");
    }
}
