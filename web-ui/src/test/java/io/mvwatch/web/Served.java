package io.mvwatch.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.metrics.Metrics;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.report.ReportArchive;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.watch.Observation;
import io.mvwatch.alerting.watch.ViewPolicy;
import io.mvwatch.alerting.watch.Watch;
import io.mvwatch.alerting.watch.WatchSettings;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.web.render.HtmlReport;
import io.mvwatch.web.request.AuditRequests;
import io.mvwatch.web.request.AuditRequests.Job;
import io.mvwatch.web.request.Backend;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.ext.web.client.HttpRequest;
import io.vertx.ext.web.client.HttpResponse;
import io.vertx.ext.web.client.WebClient;
import io.vertx.ext.web.client.WebClientOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/** A web server over a real store, whose audits are handed in. */
final class Served implements AutoCloseable, AuditRequests {
    final List<Optional<TimeRange>> requestedRanges = new CopyOnWriteArrayList<>();
    final Watch watch;
    final URI address;
    private final Vertx vertx = Vertx.vertx();
    private final WebClient client;
    private final Store store;
    private final Clock clock;
    private volatile Job last;

    Served(Path directory, WebSettings settings, Clock clock) {
        this(directory, settings, clock, "main");
    }

    Served(Path directory, WebSettings settings, Clock clock, String... servers) {
        this.clock = clock;
        store = Store.open(directory);
        Outbox outbox = new Outbox(store, List.of());
        watch = new Watch(
                store,
                outbox,
                new WatchSettings(List.of(servers), Duration.ofMinutes(1), Duration.ZERO, view -> ViewPolicy.NONE),
                clock);
        Metrics metrics = new Metrics(watch::snapshot, outbox, Set.of(), clock);
        Backend backend = new Backend(
                watch, store, new ReportArchive(store, outbox, HtmlReport::render), this, metrics::scrape, clock);
        address = new WebServer(vertx, settings, backend).listen().await();
        WebClientOptions options = new WebClientOptions().setFollowRedirects(false);
        if (settings.tls() != null) {
            options.setSsl(true)
                    .setTrustOptions(new PemTrustOptions()
                            .addCertPath(settings.tls().certificate().toString()));
        }
        client = WebClient.create(vertx, options);
    }

    Served(Path directory) {
        this(directory, WebSettings.loopback(0), Clock.systemUTC());
    }

    void round(ViewReport... views) {
        round(Map.of(), List.of(views));
    }

    void round(Map<String, String> definitions, List<ViewReport> views) {
        round("main", definitions, views);
    }

    void round(String server, Map<String, String> definitions, List<ViewReport> views) {
        AuditReport report = new AuditReport("host:8123", "26.7", Instant.now(), Duration.ZERO, views, List.of());
        watch.round(server, new Observation(report, definitions, Set.of(), false), clock.instant());
    }

    HttpRequest<Buffer> request(HttpMethod method, String path) {
        return client.request(method, address.getPort(), address.getHost(), path);
    }

    HttpResponse<Buffer> get(String path) {
        return request(HttpMethod.GET, path).send().await();
    }

    HttpResponse<Buffer> post(String path, JsonObject body) {
        return request(HttpMethod.POST, path).sendJsonObject(body).await();
    }

    Document page(String path) {
        HttpResponse<Buffer> response = get(path);
        assertThat(response.statusCode()).as(path).isEqualTo(200);
        return Jsoup.parse(response.bodyAsString(), address.resolve(path).toString());
    }

    @Override
    public Job start(ViewId view, @Nullable TimeRange range) {
        requestedRanges.add(Optional.ofNullable(range));
        last = new Job(1, view, State.QUEUED, 0, "Waiting for its turn", clock.instant());
        return last;
    }

    void finishAudit(String message) {
        last = new Job(last.id(), last.view(), State.DONE, 1, message, clock.instant());
    }

    @Override
    public Optional<Job> job(int id) {
        return Optional.ofNullable(last).filter(job -> job.id() == id);
    }

    @Override
    public void close() {
        stopListening();
        store.close();
    }

    void stopListening() {
        vertx.close().await();
    }
}
