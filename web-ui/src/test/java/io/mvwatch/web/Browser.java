package io.mvwatch.web;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.os.ExecutableFinder;

/** One headless Chromium for all the tests of a JVM. */
final class Browser {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static Browser shared;

    final ChromeDriver driver;

    private Browser(String chromium, String chromedriver) {
        java.util.logging.Logger.getLogger("org.openqa.selenium").setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium)
                .addArguments(
                        ("--headless --disable-gpu --disable-quic --disable-dev-shm-usage --no-first-run --window-size=1280,900"
                                        + " --disable-background-networking --disable-component-update --disable-sync")
                                .split(" "));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(new File(chromedriver))
                        .build(),
                options);
        Runtime.getRuntime().addShutdownHook(new Thread(driver::quit));
    }

    /** Skips the test if Chromium is missing, unless CI is true. */
    static synchronized Browser shared() {
        if (shared == null) {
            String chromium = new ExecutableFinder().find("chromium");
            String chromedriver = new ExecutableFinder().find("chromedriver");
            assumeTrue(
                    (chromium != null && chromedriver != null) || "true".equals(System.getenv("CI")),
                    ".ci/run installs Chromium");
            shared = new Browser(chromium, chromedriver);
        }
        return shared;
    }

    void open(Served served, String path) {
        driver.get(served.address + path);
    }

    /** Does at once what the page does every five seconds. */
    void refresh() {
        run("return refresh()");
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** What a reader sees of it. */
    String text(String selector) {
        return find(selector).getText();
    }

    List<String> texts(String selector) {
        Object texts = run(
                "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent.trim().replace(/\\s+/g, ' '))",
                selector);
        return ((List<?>) texts).stream().map(String.class::cast).toList();
    }

    /** Two clicks on one spot, far enough apart for the page to change between them. */
    void doubleClick(String selector, Runnable between) {
        List<?> point = (List<?>) run(
                "const e = document.querySelector(arguments[0]); e.scrollIntoView({block: 'nearest'});"
                        + " const box = e.getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2]",
                selector);
        for (int count = 1; count <= 2; count++) {
            for (String type : List.of("mousePressed", "mouseReleased")) {
                driver.executeCdpCommand(
                        "Input.dispatchMouseEvent",
                        Map.of(
                                "type",
                                type,
                                "x",
                                point.get(0),
                                "y",
                                point.get(1),
                                "button",
                                "left",
                                "clickCount",
                                count));
            }
            between.run();
        }
    }

    /** Whether the first element lies wholly within the second, and within the window. */
    boolean isInSight(String selector, String frame) {
        return (Boolean) run("""
                const [box, frame] = [...arguments].map((selector) => document.querySelector(selector).getBoundingClientRect());
                return box.height > 0 && box.left >= frame.left && box.right <= frame.right
                    && box.top >= Math.max(0, frame.top) && box.bottom <= Math.min(innerHeight, frame.bottom);""", selector, frame);
    }

    /** Runs the checks in a window of this width, with the styles of {@code screen} or {@code print}. */
    void emulate(String medium, int width, Runnable checks) {
        driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", medium));
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 700, "deviceScaleFactor", 1, "mobile", false));
        try {
            checks.run();
        } finally {
            driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", ""));
            driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    static void eventually(Runnable assertion) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                assertion.run();
                return;
            } catch (AssertionError | WebDriverException notYet) {
                if (Instant.now().isAfter(deadline)) {
                    throw notYet;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(30));
            }
        }
    }
}
