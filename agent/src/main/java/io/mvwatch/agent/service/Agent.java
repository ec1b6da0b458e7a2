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
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.watch.ViewPolicy;
import io.mvwatch.alerting.watch.Watch;
import io.mvwatch.alerting.watch.WatchSettings;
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
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running agent. */
public final class Agent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final int WEB_WORKERS = 8;

    /** All that a reload replaces. */
    private record Running(
            AgentConfiguration configuration, Map<String, WatchedServer> servers, Metrics metrics, Chores chores) {
        void stop() {
            chores.close();
            servers.values().forEach(WatchedServer::close);
        }
    }

    private final Clock clock;
    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();
    private final Store store;
    private final Outbox outbox;
    private final Watch watch;
    private final ReportArchive archive;
    private final WebServer web;
    private final URI address;
    private final Dispatcher dispatcher;
    private volatile Running running;
    private @Nullable String reloadProblem;

    private Agent(AgentConfiguration configuration, Clock clock) {
        this.clock = clock;
        try {
            store = Store.open(configuration.dataDirectory());
            closers.push(store::close);
            Vertx vertx = startVertx();
            outbox = new Outbox(store, configuration.receivers());
            watch = new Watch(store, outbox, watchSettings(configuration), clock);
            archive = new ReportArchive(store, outbox, HtmlReport::render);
            running = prepare(configuration);
            closers.push(() -> running.stop());
            RequestedAudits requests = new RequestedAudits(this::loop, watch, clock);
            closers.push(requests::close);
            web = new WebServer(
                    vertx, configuration.web(), new Backend(watch, store, archive, requests, this::metrics, clock));
            address = await(web.listen(), configuration.web());
            begin();
            dispatcher = new Dispatcher(
                    outbox, new Sender(vertx, this::externalUrl, archive::attachment), clock, Duration.ofSeconds(1));
            closers.push(dispatcher::close);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns once the dashboard listens. ClickHouse need not be up. */
    public static Agent start(AgentConfiguration configuration) {
        return start(configuration, Clock.tickMillis(ZoneOffset.UTC));
    }

    static Agent start(AgentConfiguration configuration, Clock clock) {
        return new Agent(configuration, clock);
    }

    public URI address() {
        return address;
    }

    /** Reads the configuration again and takes it up whole. If it is wrong, says so and keeps the old one. */
    public synchronized void reload(Supplier<AgentConfiguration> reader) {
        AgentConfiguration configuration;
        try {
            configuration = reader.get();
            requireSameStartSettings(running.configuration(), configuration);
        } catch (ConfigurationException e) {
            reloadProblem = "The configuration was not reloaded, so the old one still holds. " + e.getMessage();
            warn();
            return;
        }
        running.stop();
        reloadProblem = null;
        outbox.follow(configuration.receivers());
        watch.follow(watchSettings(configuration));
        running = prepare(configuration);
        web.follow(configuration.web());
        begin();
        dispatcher.followReceivers();
        LOG.info("The configuration was reloaded");
    }

    /** Cancels running queries. */
    @Override
    public void close() {
        for (Runnable closer = closers.poll(); closer != null; closer = closers.poll()) {
            Threads.logged("Stopping", closer).run();
        }
    }

    private Vertx startVertx() {
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(WEB_WORKERS)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        closers.push(() -> vertx.close()
                .toCompletionStage()
                .toCompletableFuture()
                .completeOnTimeout(null, 1, TimeUnit.SECONDS)
                .join());
        return vertx;
    }

    private Running prepare(AgentConfiguration configuration) {
        Metrics metrics = new Metrics(
                watch::snapshot, outbox, configuration.audits().views().labelNames(), clock);
        Map<String, WatchedServer> servers = new LinkedHashMap<>();
        for (ServerEntry entry : configuration.audits().servers()) {
            WatchedServer server = new WatchedServer(entry, configuration, store, watch, clock);
            servers.put(entry.name(), server);
            metrics.countRowsRead(entry.name(), server, WatchedServer::rowsRead);
        }
        return new Running(configuration, servers, metrics, new Chores(clock));
    }

    private void begin() {
        AgentConfiguration configuration = running.configuration();
        Collection<WatchedServer> servers = running.servers().values();
        servers.forEach(WatchedServer::start);
        Chores chores = running.chores();
        chores.checkPatterns(configuration.interval(), this::warn);
        chores.makeReports(
                new ScheduledReports(configuration.reports(), store, archive, watch::snapshot, clock.instant()),
                () -> servers.stream().allMatch(WatchedServer::isUpToDate));
        chores.deleteOld(configuration.retention(), store, archive, outbox);
    }

    private synchronized void warn() {
        Map<String, List<String>> views = new HashMap<>();
        running.servers().forEach((name, server) -> server.viewNames().ifPresent(names -> views.put(name, names)));
        watch.warn(Stream.concat(
                        Stream.of(reloadProblem, store.loss()).filter(Objects::nonNull),
                        running.configuration().warnings(views).stream())
                .toList());
    }

    private Optional<ServerLoop> loop(String server) {
        return Optional.ofNullable(running.servers().get(server)).flatMap(WatchedServer::loop);
    }

    private String metrics() {
        return running.metrics().scrape();
    }

    private Optional<URI> externalUrl() {
        return Optional.ofNullable(running.configuration().web().externalUrl());
    }

    /** Taking up only the rest could drop the credentials of a listener that stays open to other machines. */
    private static void requireSameStartSettings(AgentConfiguration old, AgentConfiguration next) {
        if (!old.dataDirectory().equals(next.dataDirectory())
                || !old.web().address().equals(next.web().address())
                || old.web().port() != next.web().port()
                || !Objects.equals(old.web().tls(), next.web().tls())) {
            throw new ConfigurationException("A change to data-dir, web.listen, web.port or web.tls needs a restart.");
        }
    }

    private static WatchSettings watchSettings(AgentConfiguration configuration) {
        AuditConfiguration audits = configuration.audits();
        return new WatchSettings(
                audits.servers().stream().map(ServerEntry::name).toList(),
                configuration.interval(),
                configuration.blindAfter(),
                view -> {
                    ViewRules.Overrides overrides = audits.views().of(view.server(), view.qualifiedName());
                    return new ViewPolicy(
                            overrides.labels(), overrides.ignored(), overrides.accepted(), overrides.since());
                });
    }

    private static URI await(Future<URI> listening, WebSettings web) {
        try {
            return listening.toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException e) {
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
