package io.mvwatch.web;

import static io.mvwatch.web.Browser.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Dependency;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.StatusPolicy;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The pages in Chromium, over prepared snapshots. One class, so that one JVM and one browser run them all. */
class DashboardBrowserTest {
    private static final String DAILY = "view?database=shop&name=daily_mv";
    private static final String TIME = "\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d(:\\d\\d)? UTC";

    private final Browser browser = Browser.shared();
    private final ViewReport healthy = Samples.healthy("daily_mv", "shop.events", "shop.daily");
    private final ViewReport failing = Samples.failing("daily_mv", "shop.events", "shop.daily");
    private Served served;

    @BeforeEach
    void serve(@TempDir Path directory) {
        served = new Served(directory, WebSettings.loopback(0), Clock.systemUTC(), "main", "second");
    }

    @AfterEach
    void close() {
        served.close();
    }

    @Test
    void viewLeadsWithDaysRowsCauseAndCommand() {
        served.round(failing, Samples.healthy("monthly_mv", "shop.daily", "shop.monthly"));
        openDaily();
        assertThat(browser.texts(".impact dd")).startsWith("2026-01-04", "300", "12");
        assertThat(browser.texts(".finding h4")).containsExactly("Why", "What to do", "Evidence", "Repair in SQL");
        assertThat(browser.isInSight(".command", "body")).isTrue();
        assertThat(browser.text(".finding"))
                .contains("mvwatch repair --view", "These are 1 of the 12 keys", "clickhouse-client --queries-file");
        assertThat(browser.text("#facts")).contains("Its rows reach 1 other view: shop.monthly_mv");
        assertThat(browser.text("#slices")).contains("Values that differ", "700 cents", "loaded_at");

        browser.find("[data-open=accept]").click();
        browser.find("#accept [name=reason]").sendKeys("Finance knows", Keys.ENTER);
        eventually(
                () -> assertThat(browser.text("#acceptances")).contains("up to 300 rows and 12 keys", "Finance knows"));
        assertThat(browser.text("#notices")).contains("apart from 1 accepted difference");
        browser.find("#acceptances button").click();
        eventually(() -> assertThat(browser.text("h1 .badge")).isEqualTo("Failing"));
    }

    @Test
    void viewSaysWhatIsNotKnownAndWhatToDo() {
        served.round(failing);
        Assurance doubt = Assurance.Inconclusive.of(
                        ReasonCode.NO_ROWS, "orders holds no rows since 2026-01-02T03:04:05.678Z")
                .withNextStep("Load it:\nINSERT INTO orders");
        served.round(healthy.withVerification(StatusPolicy.verification(List.of(doubt))));
        openDaily();
        assertThat(browser.text(".finding .expired")).contains("2026-01-04 can no longer be compared");
        assertThat(browser.text("#facts"))
                .contains("not verified: orders holds no rows since 2026-01-02 03:04:05 UTC", "Next step: Load it:");
        assertThat(browser.text("#next-step code")).isEqualTo("INSERT INTO orders");

        served.round(healthy.withFindings(List.of(Finding.of(
                FindingCode.UNMERGEABLE_AGGREGATE,
                Severity.CRITICAL,
                "",
                "customers is a finished uniq()",
                "Use a state"))));
        browser.refresh();
        assertThat(browser.texts(".summary")).contains("customers is a finished uniq()");
        assertThat(browser.text("#definition"))
                .contains("No query on this target can be right")
                .doesNotContain("the right answer");
    }

    @Test
    void slicesShowAColumnThatIsNeverFilledAndHowFarTheyWereCompared() {
        Difference empty =
                new Difference(Samples.day(1), 4, 1000L, List.of("items_sold"), new TextTable(List.of(), List.of()));
        List<SliceReport> slices = IntStream.range(0, 4)
                .mapToObj(day -> new SliceReport(
                        Samples.day(day),
                        day < 2 ? SliceReport.State.AGREES : SliceReport.State.TOTALS_AGREE,
                        1000,
                        1000,
                        1000,
                        null,
                        List.of()))
                .toList();
        served.round(healthy.withVerification(
                        new Verification(Method.SERVER, null, null, null, 0.5, 1, 2000, null, slices, List.of()))
                .withFindings(List.of(Finding.of(
                                FindingCode.SCHEMA_DRIFT, Severity.CRITICAL, "", "items_sold stays empty", "Rename it")
                        .withEvidence(new Evidence(List.of(), empty, null, null)))));
        openDaily();

        assertThat(browser.texts(".impact dd")).containsExactly("2026-01-02", "1,000", "4", "items_sold");
        assertThat(browser.text("#slices"))
                .contains("Agrees: 1 slice", "Differs: 1 slice", "Totals agree: 2 slices", "1,000 1,000 items_sold");
        assertThat(browser.find(".strip .totals-agree").getCssValue("background-color"))
                .isNotIn("rgba(0, 0, 0, 0)", browser.find(".strip .agrees").getCssValue("background-color"));
        browser.open(served, "");
        assertThat(browser.texts(".coverage")).containsExactly("totals 100% by key 50%");
    }

    @Test
    void resultOfAnAuditCarriesItsTimeAndGoesWithTheStatus() {
        served.round(healthy);
        openDaily();
        auditNow();
        served.finishAudit("The audit is done: the view is healthy.");
        eventually(() -> assertThat(browser.text("#job")).matches(TIME + ": The audit is done.*"));

        browser.run("getSelection().selectAllChildren(document.querySelector('h1 span'))");
        served.round(failing);
        browser.refresh();
        assertThat(browser.text("h1 .badge")).as("beside selected text").isEqualTo("Failing");
        assertThat(browser.run("return getSelection().toString()")).isEqualTo("shop.daily_mv");
        assertThat(browser.text("#job")).isEmpty();

        auditNow();
        served.stopListening();
        eventually(() -> assertThat(browser.text("#job")).contains("result is not known. The agent does not answer."));
    }

    @Test
    void pageOfADeadAgentTurnsGreyAndAges() {
        Verification old = healthy.verification();
        Verification recent =
                new Verification(old.method(), null, null, null, 1, 1, 1, Instant.now(), old.slices(), List.of());
        served.round(views(
                20,
                number -> Samples.healthy("v" + number, "shop.events", "shop.t" + number)
                        .withVerification(recent)));
        browser.open(served, "");
        browser.run("scrollTo(0, 9999)");
        served.stopListening();
        browser.refresh();
        browser.run("const real = Date.now; Date.now = () => real() + 180000");

        eventually(() -> assertThat(browser.texts(".views time")).allMatch(age -> age.matches("[34] min ago")));
        assertThat(browser.isInSight("#offline", "body")).isTrue();
        assertThat(browser.text("#offline")).containsPattern("has not answered since " + TIME);
        assertThat(browser.find("section.card").getCssValue("filter")).isEqualTo("grayscale(1)");
    }

    @Test
    void listKeepsItsFocusFiltersAndHistory() {
        ViewReport history = Samples.healthy("daily_history_mv", "shop.events", "shop.history");
        served.round(history, healthy);
        browser.open(served, "?offset=100");
        assertThat(browser.texts(".views .name a")).containsExactly("shop.daily_history_mv", "shop.daily_mv");
        assertThat(browser.texts(".pager")).isEmpty();

        browser.run("document.querySelectorAll('.views .name a')[1].focus()");
        served.round(history, failing, Samples.placed(healthy, "new", List.of()));
        browser.refresh();
        assertThat(browser.texts(".views .name a")).startsWith("shop.daily_mv");
        assertThat(browser.texts(":focus")).containsExactly("shop.daily_mv");

        browser.find("[name=q]").sendKeys("history daily");
        awaitViews("shop.daily_history_mv");
        browser.find("#databases [value=new]").click();
        awaitViews();
        browser.driver.navigate().back();
        awaitViews("shop.daily_history_mv");
        assertThat(browser.find("#databases").getDomProperty("value")).isEmpty();
        browser.driver.navigate().back();
        awaitViews("shop.daily_mv", "new.daily_mv", "shop.daily_history_mv");

        browser.find("[name=q]").sendKeys("missing rows detached");
        awaitViews("shop.daily_mv");
        browser.emulate(
                "screen",
                360,
                () -> assertThat(
                                browser.run(
                                        "return [...document.querySelectorAll('td[data-label]')].map((cell) => getComputedStyle(cell, '::before').content).join()"))
                        .asString()
                        .contains("Coverage", "Verified"));
    }

    @Test
    void silencesNameTheirServerAndADoubleClickActsOnce() {
        served.round(failing);
        served.round("second", Map.of(), List.of(failing));
        browser.open(served, "findings");
        for (int count = 1; count <= 2; count++) {
            int silences = count;
            browser.find("[data-open=silence]").click();
            assertThat(browser.find("[name=reason]").getDomProperty("value")).isEmpty();
            browser.find("[name=reason]").sendKeys("Backfill", Keys.ENTER);
            eventually(() -> assertThat(browser.texts("#silences tr")).hasSize(silences));
        }
        assertThat(browser.texts("#silences .name"))
                .containsExactlyInAnyOrder("shop.daily_mv main", "shop.daily_mv second");

        browser.doubleClick(
                "#silences button",
                () -> eventually(() -> assertThat(browser.texts("#silences tr")).hasSize(1)));
        browser.refresh();
        assertThat(served.watch.snapshot().silences()).hasSize(1);

        browser.open(served, "reports");
        browser.doubleClick(
                ".heading button",
                () -> eventually(() -> {
                    assertThat(browser.texts("#reports tbody tr")).hasSize(1);
                    assertThat(browser.find(".heading button").isEnabled()).isTrue();
                }));
        served.post("/api/v1/reports", new JsonObject());
        browser.refresh();
        assertThat(browser.texts("#reports tbody tr")).hasSize(2);
    }

    @Test
    void historyOutlivesItsViewAndCanBeSearched() {
        ViewReport other = Samples.placed(Samples.failing("other_mv", "shop.events", "shop.other"), "logs", List.of());
        served.round(failing, other);
        served.round(other);
        served.round(other);
        openDaily();
        assertThat(browser.text("#findings tbody"))
                .containsPattern("(?s)daily_mv.*" + TIME + "\\s+No longer watched " + TIME)
                .doesNotContain("other_mv");

        browser.open(served, "findings?state=all");
        browser.find("[name=q]").sendKeys("DAILY never");
        eventually(() -> assertThat(browser.texts("#findings .name a")).containsExactly("shop.daily_mv"));
        assertThat(Stream.of("database=logs", "from=2026-01-01", "to=2026-01-01", "from=2299-01-01")
                        .map(filter -> served.page("/findings?state=all&" + filter)
                                .select("#findings .name a")
                                .size()))
                .containsExactly(1, 2, 0, 1);
    }

    @Test
    void reportPrintsWholeOnA4() {
        List<String> columns = IntStream.range(0, 14)
                .mapToObj(column -> "a_long_column_name_" + column)
                .toList();
        Finding wide = Samples.gap("east")
                .withEvidence(new Evidence(
                        List.of(),
                        new Difference(Samples.day(3), 1, 300L, List.of(), new TextTable(columns, List.of(columns))),
                        null,
                        "SELECT 'the query'"));
        served.round(views(
                86,
                number -> number < 8
                        ? Samples.failing("v" + number, "shop.events", "shop.t" + number)
                                .withFindings(List.of(wide))
                        : Samples.healthy("v" + number, "shop.events", "shop.t" + number)));
        served.watch.blind("second", "Connection refused", Instant.now());
        served.post("/api/v1/reports", new JsonObject());
        browser.open(served, "report?id=1");

        browser.emulate("print", 703, () -> {
            assertThat(
                            browser.run(
                                    "return [...document.querySelectorAll('html, .scroll, pre, .card')].filter((e) => e.scrollWidth > e.clientWidth).length"))
                    .isEqualTo(0L);
            assertThat(browser.find(".list").getCssValue("display")).isEqualTo("table");
            assertThat(browser.find(".banner.failing").getCssValue("color"))
                    .isEqualTo(browser.find("h1").getCssValue("color"));
            assertThat(browser.text(".finding")).contains("SELECT 'the query'", "a_long_column_name_13");
        });
        String pdf = (String) browser.driver
                .executeCdpCommand("Page.printToPDF", Map.of("preferCSSPageSize", true))
                .get("data");
        assertThat(Pattern.compile("/Type /Page\\b")
                        .matcher(new String(Base64.getDecoder().decode(pdf), ISO_8859_1))
                        .results())
                .hasSizeBetween(3, 8);
    }

    @Test
    void lineageFollowsEveryKindOfEdge() {
        served.round(
                failing,
                Samples.withEdges(
                        Samples.healthy("joins_mv", "shop.orders", "shop.joined"),
                        Samples.edge("shop.daily", "shop.joins_mv", Dependency.Kind.LOOKUP)),
                Samples.withEdges(
                        Samples.healthy("below_mv", "shop.plain", "shop.buffer"),
                        Samples.edge("shop.joined", "shop.plain:View", Dependency.Kind.READS),
                        Samples.edge("shop.buffer:Buffer", "shop.stored", Dependency.Kind.FORWARDS)),
                Samples.withEdges(
                        Samples.healthy("looks_up_mv", "shop.clicks", "shop.enriched"),
                        Samples.edge("shop.stored", "shop.names:Dictionary", Dependency.Kind.READS),
                        Samples.edge("shop.names:Dictionary", "shop.looks_up_mv", Dependency.Kind.LOOKUP)),
                Samples.withEdges(
                        Samples.healthy("waits_mv", "shop.clicks", "shop.later"),
                        Samples.edge("shop.daily_mv", "shop.waits_mv", Dependency.Kind.WAITS_FOR)));
        browser.open(served, "lineage?server=main&database=shop&name=daily_mv");
        assertThat(browser.texts(".node.affected text:not(.detail)"))
                .containsExactlyInAnyOrder(
                        "daily",
                        "joins_mv",
                        "joined",
                        "plain",
                        "below_mv",
                        "buffer",
                        "stored",
                        "names",
                        "looks_up_mv",
                        "enriched");
        assertThat(browser.texts(".node .detail")).contains("plain view", "dictionary", "Buffer table");
        assertThat(browser.text("#below")).contains("daily_mv feeds 3 views", "joins_mv", "below_mv", "looks_up_mv");

        browser.find("[data-zoom=fit]").click();
        String panned = browser.find("#graph").getDomAttribute("viewBox");
        browser.find(".node.table").click();
        assertThat(browser.find("#graph").getDomAttribute("viewBox")).isEqualTo(panned);
        assertThat(browser.texts(".node.table a")).isEmpty();

        browser.open(served, "view?server=main&database=shop&name=looks_up_mv");
        assertThat(browser.text("#notices"))
                .contains("a failing view wrote: shop.daily_mv")
                .doesNotContain("Nothing is wrong");
    }

    @Test
    void lineageShowsWholeNamesAndTellsNamesWithDotsApart() {
        List<String> names = List.of(
                "revenue_by_customer_segment_daily_mv", "revenue_by_customer_segment_weekly_mv", "顧客セグメント別の日次売上集計ビュー表");
        served.round(Stream.concat(
                        names.stream().map(name -> Samples.healthy(name, "shop.events", "shop.out")),
                        Stream.of(
                                Samples.placed(Samples.failing("z", "a.b", "a.c"), "x.y", List.of()),
                                Samples.placed(Samples.healthy("y.z", "a.b", "a.c"), "x", List.of())))
                .toArray(ViewReport[]::new));
        browser.open(served, "lineage");
        assertThat(browser.texts(".node.failing text")).startsWith("`x.y`.z");
        assertThat(browser.texts(".node.healthy text"))
                .contains("x.y.z")
                .containsAll(names.stream().map(name -> "shop." + name).toList());
        assertThat(browser.run("""
                        return [...document.querySelectorAll('.node text')].filter((text) =>
                            text.getBoundingClientRect().right > text.parentNode.querySelector('rect').getBoundingClientRect().right).length""")).isEqualTo(0L);
    }

    @Test
    void lineageOfFiveHundredViewsKeepsTheChosenAndTheFailingWithinReach() {
        served.round(views(500, number -> {
            String source = number < 31 ? "shop.events" : "shop.t" + (number < 55 ? 20 : number % 20);
            return number == 3 || number == 17 || number == 30
                    ? Samples.failing("v" + number + "_mv", source, "shop.t" + number)
                    : Samples.healthy("v" + number + "_mv", source, "shop.t" + number);
        }));
        browser.open(served, "lineage");
        assertThat(browser.texts("#matches .failing")).containsExactly("shop.v17_mv", "shop.v30_mv", "shop.v3_mv");
        assertThat(browser.isInSight("#matches a:nth-of-type(3)", ".chooser")).isTrue();

        browser.find("[name=q]").sendKeys("v20_mv");
        eventually(() -> assertThat(browser.texts("#matches a")).containsExactly("shop.v20_mv"));
        browser.find("#matches a").click();
        eventually(() -> assertThat(browser.texts(".node.chosen text")).startsWith("v20_mv"));
        assertThat(browser.isInSight(".node.chosen", "#graph")).isTrue();
        assertThat(browser.text("#below")).isEqualTo("v20_mv feeds 24 views");
    }

    private void openDaily() {
        browser.open(served, DAILY + "&server=main");
    }

    private void auditNow() {
        browser.find("[data-open=audit]").click();
        browser.find("#audit .primary").click();
        eventually(() -> assertThat(browser.text("#job")).contains("Waiting for its turn"));
    }

    private void awaitViews(String... names) {
        eventually(() -> assertThat(browser.texts(".views .name a")).containsExactly(names));
    }

    private static ViewReport[] views(int count, IntFunction<ViewReport> view) {
        return IntStream.range(0, count).mapToObj(view).toArray(ViewReport[]::new);
    }
}
