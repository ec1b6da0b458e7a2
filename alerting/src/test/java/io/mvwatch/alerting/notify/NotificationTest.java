package io.mvwatch.alerting.notify;

import static io.mvwatch.alerting.Reports.finding;
import static io.mvwatch.alerting.Reports.missingRows;
import static io.mvwatch.alerting.Reports.view;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.mvwatch.alerting.Watching;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.watch.ViewPolicy;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.ViewReport;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.json.JsonObject;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotificationTest {
    private final Vertx vertx = Vertx.vertx();
    private final BlockingQueue<JsonObject> received = new LinkedBlockingQueue<>();
    private final Queue<Integer> failures = new ConcurrentLinkedQueue<>();
    private volatile Runnable whileAnswering = () -> {};
    private HttpServer server;
    private Watching agent;
    private Dispatcher dispatcher;

    @TempDir
    Path directory;

    @BeforeEach
    void listen() {
        server = vertx.createHttpServer()
                .requestHandler(request -> request.body().onSuccess(body -> {
                    if (request.path().equals("/hang")) {
                        return;
                    }
                    int status = requireNonNullElse(failures.poll(), 200);
                    if (status == 200) {
                        received.add(body.toJsonObject()
                                .put("authorization", request.getHeader("Authorization"))
                                .put("uri", request.uri())
                                .put("proxy", request.getHeader("Proxy-Authorization")));
                        whileAnswering.run();
                    }
                    request.response()
                            .setStatusCode(status)
                            .putHeader("Retry-After", status == 429 ? "60" : "soon")
                            .end();
                }))
                .listen(0, "127.0.0.1")
                .await();
    }

    @AfterEach
    void close() {
        dispatcher.close();
        vertx.close().await();
        agent.close();
    }

    @Test
    void tellsOnceOfOpeningWorseningAndResolving() throws Exception {
        agent = new Watching(directory, webhook("team", "/"));
        agent.round(view(
                "daily_mv",
                finding(FindingCode.KAFKA_LAG, Severity.WARNING),
                finding(FindingCode.PROJECTION_GAP, Severity.INFO)));
        agent.round(view("daily_mv", finding(FindingCode.KAFKA_LAG, Severity.WARNING)));
        agent.round(view("daily_mv", finding(FindingCode.KAFKA_LAG, Severity.CRITICAL)));
        agent.quietRounds(view("daily_mv"));
        assertThat(agent.outbox.pending("team")).isEqualTo(3);
        dispatch();
        JsonObject first = next();
        assertThat(first.getString("title")).isEqualTo("mvwatch: [warning] kafka-lag in shop.daily_mv on main");
        assertThat(first.getString("authorization")).isEqualTo("Bearer token");
        assertThat(List.of(event(first), event(next()), event(next())))
                .containsExactly("opened", "worsened", "resolved");
    }

    @Test
    void outlivesARestartAndAnOutageInOrder() throws Exception {
        agent = new Watching(directory, webhook("stuck", "/hang"), webhook("team", "/"));
        agent.round(view("daily_mv", missingRows()));
        agent.quietRounds(view("daily_mv"));
        agent.restart();
        failures.addAll(List.of(503, 500));
        dispatch();
        assertThat(List.of(event(next()), event(next()))).containsExactly("opened", "resolved");
        assertThat(agent.outbox.pending("stuck")).isEqualTo(2);
    }

    @Test
    void refusedMessageHoldsUpOnlyThoseOfItsView() throws Exception {
        agent = new Watching(directory, webhook("team", "/"));
        agent.round(view("daily_mv", missingRows()));
        agent.quietRounds(view("daily_mv"));
        agent.round(view("daily_mv"), view("other_mv", missingRows()));
        failures.add(400);

        dispatch();
        assertThat(next().getString("title")).contains("other_mv");
        agent.clock.advance(Duration.ofSeconds(1));
        assertThat(List.of(event(next()), event(next()))).containsExactly("opened", "resolved");
    }

    @Test
    void waitsAsLongAsRetryAfterSays() throws Exception {
        agent = new Watching(directory, webhook("team", "/"));
        agent.round(view("daily_mv", missingRows()));
        failures.add(429);

        dispatch();
        while (!failures.isEmpty()) {
            Thread.sleep(10);
        }
        assertThat(received.poll(300, TimeUnit.MILLISECONDS)).isNull();
        agent.clock.advance(Duration.ofSeconds(59));
        assertThat(received.poll(200, TimeUnit.MILLISECONDS)).isNull();
        agent.clock.advance(Duration.ofSeconds(1));
        assertThat(event(nextAsTimePasses())).isEqualTo("opened");
    }

    @Test
    void storeThatCannotBeWrittenRepeatsNoMessage() throws Exception {
        agent = new Watching(directory, webhook("team", "/"));
        agent.round(view("daily_mv", missingRows()));
        agent.quietRounds(view("daily_mv"));
        whileAnswering = () -> agent.store.read(sql -> sql.execute("PRAGMA query_only = ON"));

        dispatch();
        assertThat(event(next())).isEqualTo("opened");
        assertThat(received.poll(300, TimeUnit.MILLISECONDS)).isNull();
        whileAnswering = () -> {};
        agent.store.read(sql -> sql.execute("PRAGMA query_only = OFF"));
        assertThat(event(next())).isEqualTo("resolved");
    }

    @Test
    void goesThroughAProxyAndNamesItsViewsInTheTitle() throws Exception {
        try (ServerSocket unused = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            String url = "http://127.0.0.1:" + unused.getLocalPort() + "/hook";
            Receiver.Proxy proxy = new Receiver.Proxy(false, "127.0.0.1", server.actualPort(), "me", new Secret("pw"));
            agent = new Watching(
                    directory,
                    new Receiver(
                            "team", new Channel.Webhook(new Secret(url), null), Severity.WARNING, Map.of(), proxy));
            agent.round(Stream.of("a", "b", "c", "d")
                    .map(name -> view(name, missingRows()))
                    .toArray(ViewReport[]::new));

            dispatch();
            assertThat(next().getMap())
                    .containsEntry("uri", url)
                    .containsEntry("proxy", "Basic bWU6cHc=")
                    .containsEntry("title", "mvwatch: 4 opened in shop.a, shop.b, shop.c and 1 more on main");
        }
    }

    @Test
    void whoeverHeardOfAFindingHearsWhyItEnded() throws Exception {
        agent = new Watching(
                directory,
                new Receiver("team", new Channel.Webhook(url("/"), null), Severity.WARNING, Map.of("team", "a"), null));
        agent.policies.put(Watching.DAILY, new ViewPolicy(Map.of("team", "a"), Set.of(), List.of(), null));
        agent.round(view("daily_mv", missingRows()));
        agent.policies.clear();
        agent.restart();
        agent.watch.accept(agent.daily().findings().get(0).tracked(), "known");

        dispatch();
        assertThat(event(next())).isEqualTo("opened");
        JsonObject end = next();
        assertThat(List.of(event(end), end.getString("title")))
                .containsExactly("resolved", "mvwatch: [accepted] missing-rows in shop.daily_mv on main");
    }

    @Test
    void silencedFindingIsAnnouncedWhenTheSilenceEnds() throws Exception {
        agent = new Watching(directory, webhook("team", "/"));
        agent.watch.silence(Watching.DAILY, FindingCode.MISSING_ROWS, Duration.ofHours(1), "backfill");
        agent.round(view("daily_mv", missingRows()));
        assertThat(agent.outbox.pending("team")).isZero();
        agent.clock.advance(Duration.ofHours(1));
        agent.round(view("daily_mv", missingRows()));
        dispatch();
        assertThat(event(next())).isEqualTo("opened");
    }

    @Test
    void tellsOnceOfLastingBlindness() throws Exception {
        agent = new Watching(directory, webhook("team", "/"));
        agent.blindRound();
        agent.round();
        assertThat(agent.outbox.pending("team")).isZero();
        IntStream.range(0, 5).forEach(round -> agent.blindRound());
        agent.restart();
        agent.round();
        dispatch();
        assertThat(next().getString("title")).isEqualTo("mvwatch cannot read main");
        assertThat(next().getString("title")).isEqualTo("mvwatch can read main again");
    }

    @Test
    void slackGetsItsTeamsViewsWithNamesAsText() throws Exception {
        agent = new Watching(
                directory,
                new Receiver("growth", new Channel.Slack(url("/")), Severity.CRITICAL, Map.of("team", "growth"), null));
        agent.policies.put(
                new ViewId("main", "shop", "<!channel>*`a`*\n_b_"),
                new ViewPolicy(Map.of("team", "growth"), Set.of(), List.of(), null));
        agent.round(view("<!channel>*`a`*\n_b_", missingRows()), view("daily_mv", missingRows()));
        dispatch();
        JsonObject body = next();
        String link =
                "<https://mvwatch.example/view?server=main&amp;database=shop&amp;name=%3C%21channel%3E*%60a%60*%0A_b_|Open>";
        assertThat(body.getString("text"))
                .contains("shop.&lt;!channel&gt;*`a`* _b_", link)
                .doesNotContain("<!channel>", "daily_mv");
        assertThat(body.getBoolean("mrkdwn")).isFalse();
        assertThat(body.getJsonArray("blocks"))
                .map(block -> ((JsonObject) block).getJsonObject("text"))
                .filteredOn(text -> !text.getString("type").equals("plain_text"))
                .map(text -> text.getString("text"))
                .containsExactly(link);
    }

    @Test
    void mailsFindingsAndAttachesReports() throws Exception {
        GreenMail smtp = new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp").dynamicPort());
        smtp.start();
        try {
            smtp.setUser("mvwatch@example.com", "mvwatch", "secret");
            Channel email = new Channel.Email(
                    "127.0.0.1",
                    smtp.getSmtp().getPort(),
                    Channel.Encryption.NONE,
                    "mvwatch",
                    new Secret("secret"),
                    "mvwatch@example.com",
                    List.of("data@example.com"),
                    false);
            agent = new Watching(directory, new Receiver("mail", email, Severity.WARNING, Map.of(), null));
            agent.round(view("größe\r\nX-Extra: 1", missingRows()));
            agent.outbox.add(
                    "mail",
                    new Notice.Report(7, "daily", agent.clock.instant(), new StatusCounts(1, 0, 0, 2), 1, 0, 0),
                    agent.clock.instant());
            dispatch();
            assertThat(smtp.waitForIncomingEmail(30_000, 2)).isTrue();
            MimeMessage[] mails = smtp.getReceivedMessages();
            assertThat(mails[0].getSubject()).contains("missing-rows in shop.größe X-Extra: 1");
            assertThat(mails[0].getHeader("X-Extra")).isNull();
            assertThat(((Multipart) mails[1].getContent()).getBodyPart(1).getContent())
                    .isEqualTo("<p>7 false</p>");
        } finally {
            smtp.stop();
        }
    }

    private Receiver webhook(String name, String path) {
        return new Receiver(
                name, new Channel.Webhook(url(path), new Secret("token")), Severity.WARNING, Map.of(), null);
    }

    private Secret url(String path) {
        return new Secret("http://127.0.0.1:" + server.actualPort() + path);
    }

    private void dispatch() {
        Sender sender = new Sender(
                vertx,
                () -> Optional.of(URI.create("https://mvwatch.example/")),
                (id, rowValues) -> Optional.of(("<p>" + id + " " + rowValues + "</p>").getBytes(UTF_8)));
        dispatcher = new Dispatcher(agent.outbox, sender, agent.clock, Duration.ofMillis(20));
    }

    /** The dispatcher may have read the clock later than the test thinks. */
    private JsonObject nextAsTimePasses() throws InterruptedException {
        JsonObject soon = received.poll(2, TimeUnit.SECONDS);
        agent.clock.advance(Duration.ofSeconds(60));
        return soon == null ? next() : soon;
    }

    private JsonObject next() throws InterruptedException {
        return requireNonNull(received.poll(30, TimeUnit.SECONDS), "no message arrived");
    }

    private static String event(JsonObject message) {
        return message.getJsonObject("notice")
                .getJsonArray("changes")
                .getJsonObject(0)
                .getString("event");
    }
}
