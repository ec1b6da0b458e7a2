package io.mvwatch.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.report.Digest;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.web.guard.Access;
import io.mvwatch.web.render.HtmlReport;
import io.vertx.core.json.JsonObject;
import java.net.InetAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagesTest {
    private static final String MARKUP = "'\"></title></style></pre><blink id=x>/../[[${7*7}]]__${7*7}__&#+%";

    @TempDir
    Path directory;

    @Test
    void namesAndValuesStayTextOnEveryPage() {
        try (Served served = new Served(directory)) {
            ViewReport view = Samples.withEverything(MARKUP);
            ViewId id = ViewId.of("main", view);
            served.round(Map.of(id.qualifiedName(), "CREATE 1"), List.of(view));
            served.round();
            served.round();
            served.round(Map.of(id.qualifiedName(), "CREATE " + MARKUP), List.of(view));
            served.watch.silence(id, FindingCode.MISSING_ROWS, Duration.ofHours(1), MARKUP);
            served.watch.blind("main", MARKUP, Instant.now());
            served.watch.warn(List.of(MARKUP));
            served.post("/api/v1/reports", new JsonObject());
            String search = "/?q=" + URLEncoder.encode(MARKUP, UTF_8);
            for (String path : List.of(
                    "/",
                    search,
                    "/" + id.page(),
                    "/lineage?" + id.query(),
                    "/findings?state=all",
                    "/reports",
                    "/report?id=1")) {
                Document page = served.page(path);

                assertThat(page.documentType()).isNotNull();
                assertThat(page.select("blink, [style], script:not([src])"))
                        .as(path)
                        .isEmpty();
                assertThat(page.text()).as(path).contains(MARKUP).doesNotContain("/../49");
            }
            String link = served.page(search).selectFirst(".views .name a").attr("href");
            assertThat(served.page("/" + link).select(".repair code").text())
                    .contains("WHERE dock = '" + MARKUP + "';");
        }
    }

    @Test
    void overviewIsWorstFirstFilteredAndPaged() {
        try (Served served = new Served(directory)) {
            served.round(
                    Samples.healthy("a_mv", "shop.events", "shop.a"),
                    Samples.healthy("b_mv", "shop.clicks", "shop.b"),
                    Samples.failing("z_mv", "shop.events", "shop.z"));
            assertThat(served.page("/").select("h1").text()).isEqualTo("1 view is failing");
            assertThat(names(served.page("/"))).containsExactly("shop.z_mv", "shop.a_mv", "shop.b_mv");
            assertThat(names(served.page("/?q=EVENTS&status=healthy&kind="))).containsExactly("shop.a_mv");
            String next = served.page("/?status=healthy&limit=1")
                    .selectFirst("a[rel=next]")
                    .attr("href");
            assertThat(names(served.page("/" + next))).containsExactly("shop.b_mv");
            assertThat(served.page("/?q=nothing").text()).contains("No view matches");
        }
    }

    @Test
    void emptyAndWrongAddressesExplainThemselves() {
        try (Served served = new Served(directory)) {
            assertThat(served.page("/").text()).contains("Waiting for ClickHouse");
            assertThat(served.get("/readyz").statusCode()).isEqualTo(503);
            served.round();
            assertThat(served.get("/readyz").statusCode()).isEqualTo(200);
            assertThat(served.page("/").text()).contains("No materialized views were found");
            assertThat(served.page("/lineage").text()).contains("Nothing to draw");
            assertThat(served.page("/findings").text()).contains("No open findings");
            assertThat(served.page("/reports").text()).contains("No reports yet");
            assertThat(served.get("/view?database=shop&name=gone").bodyAsString())
                    .contains("There is no view shop.gone on main");
            assertThat(served.get("/?status=red").bodyAsString())
                    .contains("must be one of failing, at-risk, unverified, healthy");
            assertThat(served.get("/no/such/page").bodyAsString()).contains("href=\"../../assets/base.css");
            assertThat(served.get("/?q=%zz").statusCode()).isEqualTo(400);
        }
    }

    @Test
    void saysWhenItsDataIsOld() {
        ServerState server = new ServerState(
                "main",
                "26.7",
                Duration.ofMinutes(1),
                Instant.now().minusSeconds(600),
                Duration.ZERO,
                null,
                null,
                false,
                List.of(),
                List.of());
        Digest digest = new Digest(
                "Report",
                Instant.now(),
                new Snapshot(List.of(server), List.of(), List.of(), List.of(), List.of(), null),
                null);
        assertThat(Jsoup.parse(HtmlReport.render(digest)).select(".banner").text())
                .contains("This data is old. main was last read 10 min ago");
    }

    @Test
    void reportLoadsNothing() {
        AuditReport report = new AuditReport(
                "host:8123", "26.7", Instant.now(), Duration.ZERO, List.of(Samples.withEverything("east")), List.of());
        Document page = Jsoup.parse(HtmlReport.render(report));
        assertThat(page.select("script, [src], button")).isEmpty();
        assertThat(page.select("[href]").eachAttr("href"))
                .allMatch(href -> href.startsWith("#") || href.startsWith("data:"));
        assertThat(page.text())
                .contains(
                        "1 view is failing", "300 source rows never reached east", "INSERT INTO shop.daily SELECT 1;");
    }

    @Test
    void everyLinkStaysUnderThePrefix() {
        WebSettings settings = new WebSettings(
                InetAddress.getLoopbackAddress(),
                0,
                URI.create("https://tools.example/data/mvwatch/"),
                Access.OPEN,
                null);
        try (Served served = new Served(directory, settings, Clock.systemUTC())) {
            served.round(Samples.withEverything("daily_mv"));
            served.post("/data/mvwatch/api/v1/reports", new JsonObject());
            assertThat(served.get("/data/mvwatch").getHeader("Location")).isEqualTo("/data/mvwatch/");
            Set<String> links = new TreeSet<>();
            for (String path : List.of("", "lineage", "findings", "reports", "view?database=shop&name=daily_mv")) {
                Document page = served.page("/data/mvwatch/" + path);
                links.addAll(page.select("a[href], link").eachAttr("abs:href"));
                links.addAll(page.select("script").eachAttr("abs:src"));
            }
            assertThat(links).hasSizeGreaterThan(20).allSatisfy(link -> {
                assertThat(link).startsWith(served.address + "data/mvwatch/");
                assertThat(served.get(link.substring(served.address.toString().length() - 1)
                                        .replace("#main", ""))
                                .statusCode())
                        .as(link)
                        .isEqualTo(200);
            });
        }
    }

    private static List<String> names(Document page) {
        return page.select(".views .name a").eachText();
    }
}
