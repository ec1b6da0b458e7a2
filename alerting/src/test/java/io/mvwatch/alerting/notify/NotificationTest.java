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
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.json.JsonObject;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotificationTest {
    private final Vertx vertx = Vertx.vertx();
    private final BlockingQueue<JsonObject> received = new LinkedBlockingQueue<>();
    private final Queue<Integer> failures = new ConcurrentLinkedQueue<>();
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
                        received.add(body.toJsonObject().put("authorization", request.getHeader("Authorization")));
                    }
                    request.response().setStatusCode(status).end();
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
        agent.round(view("daily_mv"));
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
        agent.round(view("daily_mv"));
        agent.restart();
        failures.addAll(List.of(503, 500));
        dispatch();
        assertThat(List.of(event(next()), event(next()))).containsExactly("opened", "resolved");
        assertThat(agent.outbox.pending("stuck")).isEqualTo(2);
    }

    @Test
    void refusedMessageHoldsUpNoOther() throws Exception {
        agent = new Watching(directory, webhook("team", "/"));
        agent.round(view("daily_mv", missingRows()));
        agent.round(view("daily_mv"));
        failures.add(400);
        dispatch();
        assertThat(event(next())).isEqualTo("resolved");
        agent.clock.advance(Duration.ofHours(1));
        assertThat(event(next())).isEqualTo("opened");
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
                new Receiver("growth", new Channel.Slack(url("/")), Severity.CRITICAL, Map.of("team", "growth")));
        agent.policies.put(
                new ViewId("main", "shop", "<!channel>"), new ViewPolicy(Map.of("team", "growth"), Set.of()));
        agent.round(view("<!channel>", missingRows()), view("daily_mv", missingRows()));
        dispatch();
        assertThat(next().getString("text"))
                .contains(
                        "shop.&lt;!channel&gt;",
                        "<https://mvwatch.example/view?server=main&amp;database=shop&amp;name=%3C%21channel%3E|Open>")
                .doesNotContain("<!channel>", "daily_mv");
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
                    List.of("data@example.com"));
            agent = new Watching(directory, new Receiver("mail", email, Severity.WARNING, Map.of()));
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
                    .isEqualTo("<p>7</p>");
        } finally {
            smtp.stop();
        }
    }

    private Receiver webhook(String name, String path) {
        return new Receiver(name, new Channel.Webhook(url(path), new Secret("token")), Severity.WARNING, Map.of());
    }

    private Secret url(String path) {
        return new Secret("http://127.0.0.1:" + server.actualPort() + path);
    }

    private void dispatch() {
        Sender sender = new Sender(
                vertx,
                URI.create("https://mvwatch.example/"),
                id -> Optional.of(("<p>" + id + "</p>").getBytes(UTF_8)));
        dispatcher = new Dispatcher(agent.outbox, sender, agent.clock, Duration.ofMillis(20));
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
