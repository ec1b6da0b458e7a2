package io.mvwatch.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DemoCommandTest {
    @Test
    void printsExactlyThePlantedFaults() {
        Run run = Run.of("demo", "--once");
        assertThat(run.out()
                        .lines()
                        .filter(line -> line.matches("[A-Z-]{7,} .*|  [a-z]+-[a-z]+  .*"))
                        .map(line -> line.strip()
                                .replaceFirst("^([A-Z-]+) +(\\S+).*", "$1 $2")
                                .replaceFirst("  .*", "")))
                .containsExactly(
                        "FAILING shop.country_totals_mv",
                        "schema-drift",
                        "FAILING shop.daily_customers_mv",
                        "unmergeable-aggregate",
                        "FAILING shop.daily_revenue_mv",
                        "populate-gap",
                        "FAILING shop.price_per_item_mv",
                        "refresh-failed",
                        "FAILING shop.product_sales_mv",
                        "surplus-rows",
                        "HEALTHY shop.clicks_mv",
                        "HEALTHY shop.daily_clicks_mv",
                        "HEALTHY shop.daily_mv",
                        "HEALTHY shop.hourly_mv",
                        "HEALTHY shop.last_order_mv",
                        "HEALTHY shop.monthly_mv");
        assertThat(run.out())
                .contains("replayed 60,481 rows (100%)")
                .contains("mvwatch repair --url", "give --trust-source")
                .doesNotContain("rows on the server");
        assertThat(run.exit()).isEqualTo(ExitCode.FAILING);
    }
}
