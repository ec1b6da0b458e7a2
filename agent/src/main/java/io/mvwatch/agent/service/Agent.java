package io.mvwatch.agent.service;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.agent.config.AgentConfiguration;
import io.mvwatch.agent.config.AuditConfiguration;
import io.mvwatch.agent.config.ConfigurationException;
import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.agent.config.ViewRules;
import io.mvwatch.alerting.metrics.Metrics;
import io.mvwatch.alerting.notify.Dispatcher;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.notify.Sender;
import io.mvwatch.alerting.report.ReportArchive;
import io.mvwatch.alerting.report.ReportFormat;
import io.mvwatch.alerting.store.Retention;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.watch.ViewPolicy;
import io.mvwatch.alerting.watch.Watch;
import io.mvwatch.alerting.watch.WatchSettings;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.web.WebServer;
import io.mvwatch.web.WebSettings;
import io.mvwatch.web.render.HtmlReport;
import io.mvwatch.web.request.Backend;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.net.BindException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running agent. */
public final class Agent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration LONGEST_WARM_UP = Duration.ofMinutes(5);
    private static final Duration UNDELIVERED_KEPT = Duration.ofDays(7);
    private static final int WEB_WORKERS = 8;

    private final AgentConfiguration configuration;
    private final Clock clock = Clock.tickMillis(ZoneOffset.UTC);
    private final Instant startedAt = clock.instant();
    private final Map<String, ServerLoop> servers = new LinkedHashMap<>();
    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();
    private final URI address;
    private boolean warm;

    private Agent(AgentConfiguration configuration) {
        this.configuration = configuration;
        try {
            this.address = wire();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns once the dashboard listens. ClickHouse need not be up. */
    public static Agent start(AgentConfiguration configuration) {
        return new Agent(configuration);
    }

    public URI address() {
        return address;
    }

    /** Cancels running queries. */
    @Override
    public void close() {
        for (Runnable closer = closers.poll(); closer != null; closer = closers.poll()) {
            Threads.logged("Stopping", closer).run();
        }
    }

    private URI wire() {
        Store store = Store.open(configuration.dataDirectory());
        closers.push(store::close);
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(WEB_WORKERS)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        closers.push(() -> vertx.close()
                .toCompletionStage()
                .toCompletableFuture()
                .completeOnTimeout(null, 1, TimeUnit.SECONDS)
                .join());

        Outbox outbox = new Outbox(store, configuration.receivers());
        Watch watch = new Watch(store, outbox, watchSettings(), clock);
        ReportArchive archive = new ReportArchive(store, outbox, HtmlReport::render);
        Metrics metrics = new Metrics(
                watch::snapshot, outbox, configuration.audits().views().labelNames(), clock);
        for (ServerEntry server : configuration.audits().servers()) {
            ServerLoop loop = new ServerLoop(server, configuration.audits().optionsFor(server), store, watch, clock);
            closers.push(loop::close);
            servers.put(server.name(), loop);
            metrics.countRowsRead(server.name(), loop, ServerLoop::rowsRead);
        }
        RequestedAudits requests = new RequestedAudits(servers, watch);
        closers.push(requests::close);
        URI listening = await(WebServer.start(
                vertx, configuration.web(), new Backend(watch, store, archive, requests, metrics::scrape, clock)));

        servers.values().forEach(loop -> loop.start(configuration.interval()));
        Sender sender =
                new Sender(vertx, configuration.web().externalUrl(), id -> archive.content(id, ReportFormat.HTML));
        closers.push(new Dispatcher(outbox, sender, clock, Duration.ofSeconds(1))::close);
        ScheduledExecutorService chores = Threads.pool("chores", 1);
        closers.push(chores::shutdownNow);
        ScheduledReports reports =
                new ScheduledReports(configuration.reports(), store, archive, watch::snapshot, startedAt);
        Threads.repeat(chores, Duration.ofSeconds(5), "A scheduled report", () -> runOnceWarm(reports));
        Threads.repeat(chores, Duration.ofHours(1), "Deleting old history", () -> deleteOld(store, archive, outbox));
        return listening;
    }

    private WatchSettings watchSettings() {
        AuditConfiguration audits = configuration.audits();
        return new WatchSettings(
                audits.servers().stream().map(ServerEntry::name).toList(),
                configuration.interval(),
                configuration.blindAfter(),
                view -> {
                    ViewRules.Overrides overrides = audits.views().of(view.server(), view.qualifiedName());
                    return new ViewPolicy(overrides.labels(), overrides.ignored());
                });
    }

    /** A report made in the first seconds would only say that nothing is verified yet. */
    private void runOnceWarm(ScheduledReports reports) {
        Instant now = clock.instant();
        warm = warm
                || now.isAfter(startedAt.plus(LONGEST_WARM_UP))
                || servers.values().stream().allMatch(ServerLoop::isUpToDate);
        if (warm) {
            reports.runDue(now);
        }
    }

    private void deleteOld(Store store, ReportArchive archive, Outbox outbox) {
        Instant cutoff = clock.instant().minus(configuration.retention());
        Retention.deleteBefore(store, cutoff);
        archive.deleteBefore(cutoff);
        // Messages that waited while the agent was down get their chance first.
        if (clock.instant().isAfter(startedAt.plus(LONGEST_WARM_UP))) {
            int dropped = outbox.deleteBefore(clock.instant().minus(UNDELIVERED_KEPT));
            if (dropped > 0) {
                LOG.warn("Gave up on {} that no receiver took within a week", Figures.count(dropped, "message"));
            }
        }
    }

    private URI await(Future<URI> listening) {
        try {
            return listening.toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException e) {
            WebSettings web = configuration.web();
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw new ConfigurationException("Cannot listen on %s port %d: %s. %s"
                    .formatted(
                            web.address().getHostAddress(),
                            web.port(),
                            cause.getMessage(),
                            cause instanceof BindException
                                    ? "Choose another with --port."
                                    : "Check the settings under web."));
        }
    }
}
