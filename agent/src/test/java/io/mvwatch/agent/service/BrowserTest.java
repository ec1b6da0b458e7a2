package io.mvwatch.agent.service;

import static io.mvwatch.agent.service.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

@ExtendWith(SandboxExtension.class)
class BrowserTest {
    private static ChromeDriver browser;

    @TempDir
    Path directory;

    @BeforeAll
    static void openBrowser() {
        java.util.logging.Logger.getLogger("org.openqa.selenium").setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.require("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--window-size=1280,900")
                .addArguments("--disable-background-networking", "--disable-component-update", "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Programs.require("chromedriver").toFile())
                        .build(),
                options);
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void forgetTheLastPage() {
        browser.get("about:blank");
        browser.manage().logs().get(LogType.BROWSER);
    }

    @Test
    void goesFromTheOverviewToARepairedView(TestDatabase database) throws Exception {
        try (Agent agent = startBroken(database)) {
            browser.get(agent.address().toString());
            assertThat(text("h1")).isEqualTo("1 view is failing");
            click(".views .name a");
            eventually(() -> assertThat(text(".finding h3")).contains("72 source rows"));
            assertThat(text(".command code"))
                    .startsWith("mvwatch repair --url ")
                    .endsWith(".daily_mv");
            assertThat(browser.findElements(By.cssSelector(".chart canvas"))).hasSize(1);
            assertThat(browser.findElements(By.cssSelector(".strip .differs"))).hasSize(1);

            browser.setPermission("clipboard-read", "granted");
            browser.setPermission("clipboard-write", "granted");
            click(".repair [data-copy]");
            eventually(() -> assertThat(text("#toast")).isEqualTo("Copied."));
            database.execute((String) browser.executeScript("return navigator.clipboard.readText()"));
            assertThat(text("h1 .badge")).isEqualTo("Failing");

            click("[data-open=audit]");
            browser.executeScript(
                    "document.querySelector('[name=from]').value = '2026-01-03T00:00'; document.querySelector('[name=to]').value = '2026-01-04T00:00'");
            click("#audit .primary");
            eventually(() -> assertThat(text("h1 .badge")).isEqualTo("Healthy"));
            eventually(() -> assertThat(text("#job")).endsWith("UTC: The audit is done: the view is healthy."));
            assertThat(text("#past")).contains("missing-rows");

            click("[data-open=audit]");
            browser.executeScript(
                    "document.querySelector('[name=from]').value = '2027-01-03T00:00'; document.querySelector('[name=to]').value = '2027-01-04T00:00'");
            click("#audit .primary");
            eventually(() -> assertThat(text("#job")).contains("Nothing in this range"));
            assertNoConsoleErrors();
        }
    }

    @Test
    void filtersSilencesReportsAndZoomsThenSaysThatTheAgentIsGone(TestDatabase database) throws Exception {
        try (Agent agent = startBroken(database)) {
            browser.get(agent.address().toString());
            browser.findElement(By.name("q")).sendKeys("nothing");
            eventually(() -> assertThat(text("#views")).contains("No view matches"));
            assertThat(browser.getCurrentUrl()).endsWith("/?q=nothing");

            browser.get(agent.address() + "findings");
            click("[data-open=silence]");
            browser.findElement(By.name("reason")).sendKeys("Backfill <b>runs</b>", Keys.ENTER);
            eventually(() -> assertThat(text("#silences")).contains("Backfill <b>runs</b>"));
            click("#silences button");
            eventually(() -> assertThat(text("#silences")).isEmpty());

            browser.get(agent.address() + "reports");
            click(".heading button");
            click("#reports .name a");
            eventually(() -> assertThat(text("h1")).isEqualTo("1 view is failing"));

            browser.get(agent.address() + "lineage");
            assertThat(text(".node.table.affected")).contains("daily");
            int width = browser.findElement(By.cssSelector(".node")).getRect().getWidth();
            browser.findElement(By.id("graph")).sendKeys("+");
            assertThat(browser.findElement(By.cssSelector(".node")).getRect().getWidth())
                    .isGreaterThan(width);

            browser.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", 360, "height", 700, "deviceScaleFactor", 1, "mobile", false));
            for (String page :
                    List.of("", "lineage", "findings", "reports", "view?name=daily_mv&database=" + database.name())) {
                browser.get(agent.address() + page);
                click("#theme");
                assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
                        .as(page)
                        .isLessThanOrEqualTo(360);
            }
            browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
            assertNoConsoleErrors();
        }
        eventually(() -> assertThat(text("#offline")).contains("The agent has not answered since"));
    }

    @Test
    void callsNothingHealthyThatItHasNotComparedAsItIsNow(TestDatabase database) throws Exception {
        Trips.create(database);
        database.execute("""
                CREATE TABLE docks (dock String, trips UInt64) ENGINE = MergeTree ORDER BY dock;
                CREATE MATERIALIZED VIEW docks_rv REFRESH EVERY 1 YEAR TO docks EMPTY AS SELECT dock, count() AS trips FROM trips GROUP BY dock;
                SYSTEM REFRESH VIEW docks_rv;
                SYSTEM WAIT VIEW docks_rv;
                TRUNCATE TABLE docks;
                """);
        try (FaultyProxy proxy = FaultyProxy.before(database);
                Agent agent = Dashboard.start(directory, proxy.url(), "include: " + database.name())) {
            Dashboard dashboard = new Dashboard(agent.address());
            dashboard.awaitStatus("docks_rv", "failing");
            database.execute("INSERT INTO trips VALUES ('2026-01-03 12:00:00', 'east')");
            browser.get(agent.address() + "view?name=docks_rv&database=" + database.name());
            click("[data-open=audit]");
            click("#audit .primary");
            eventually(() -> assertThat(text("#job")).endsWith("the view is failing."));
            database.execute("SYSTEM REFRESH VIEW docks_rv;\nSYSTEM WAIT VIEW docks_rv;");
            database.execute("INSERT INTO trips VALUES ('2026-01-03 12:00:00', 'east')");
            awaitFresh("h1 .badge", "Healthy");

            dashboard.awaitStatus("daily_mv", "healthy");
            proxy.on(sql -> sql.matches("(?s).*FROM `?" + database.name() + "`?\\.`?daily\\b.*"), Fault.hang());
            database.execute("INSERT INTO trips VALUES ('2026-01-03 12:00:00', 'east')");
            database.execute("ALTER TABLE daily ADD COLUMN note String");
            browser.get(agent.address() + "view?name=daily_mv&database=" + database.name());
            awaitFresh("#facts", "since a definition changed");

            proxy.on(sql -> true, Fault.hang());
            awaitFresh("#banners", "This data is old");
        }
    }

    private static void awaitFresh(String selector, String text) throws Exception {
        eventually(() -> {
            browser.executeScript("return refresh()");
            assertThat(text(selector)).contains(text);
        });
    }

    /** With one round only, so that nothing changes unless the page asks for it. */
    private Agent startBroken(TestDatabase database) throws Exception {
        Trips.create(database);
        Trips.loseRows(database);
        Agent agent = Dashboard.start(directory, database.url(), "interval: 1h\ninclude: " + database.name());
        new Dashboard(agent.address()).awaitStatus("daily_mv", "failing");
        return agent;
    }

    private static void click(String selector) throws Exception {
        eventually(() -> browser.findElement(By.cssSelector(selector)).click());
    }

    private static String text(String selector) {
        return browser.findElement(By.cssSelector(selector)).getText();
    }

    private static void assertNoConsoleErrors() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    }
}
