package io.mvwatch.web.api;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.history.Acceptances;
import io.mvwatch.alerting.history.RoundLog;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.alerting.history.Silences;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.alerting.report.ReportArchive;
import io.mvwatch.alerting.report.ReportFormat;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.ViewJson;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.web.lineage.Lineage;
import io.mvwatch.web.render.Resources;
import io.mvwatch.web.request.AuditRequests;
import io.mvwatch.web.request.Backend;
import io.mvwatch.web.request.Parameters;
import io.mvwatch.web.request.Reply;
import io.mvwatch.web.request.RequestException;
import io.mvwatch.web.request.Route;
import io.mvwatch.web.request.Selections;
import io.mvwatch.web.request.StoredReports;
import io.mvwatch.web.request.ViewDetail;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /api/v1}. */
public final class Api {
    public static final String ROOT = "/api/v1";

    private static final int USUAL_LIMIT = 1000;
    private static final int LONGEST_SILENCE_MINUTES = 90 * 24 * 60;
    private static final int LONGEST_REASON = 500;

    private final Backend backend;

    public Api(Backend backend) {
        this.backend = backend;
    }

    public static Reply error(int status, String message) {
        return Reply.json(status, new Bodies.Problem(message));
    }

    public List<Route> routes() {
        String description = Resources.text("/io/mvwatch/web/openapi.yaml");
        return List.of(
                get(
                        "/status",
                        parameters -> new Bodies.AgentStatus(
                                snapshot().counts(),
                                servers(snapshot()),
                                snapshot().storeProblem(),
                                snapshot().warnings())),
                get("/views", this::views),
                get("/view", this::view),
                get("/lineage", this::lineage),
                get("/findings", this::findings),
                get("/rounds", this::rounds),
                get("/silences", this::silences),
                post("/silences", 201, this::silence),
                post("/silences/:id/end", 200, this::endSilence),
                get("/acceptances", this::acceptances),
                post("/acceptances", 201, this::accept),
                post("/acceptances/:id/end", 200, this::endAcceptance),
                post("/audits", 202, this::audit),
                get(
                        "/audits/:id",
                        parameters -> backend.audits()
                                .job(parameters.id())
                                .orElseThrow(() -> RequestException.notFound("There is no such audit."))),
                get("/reports", this::reports),
                post(
                        "/reports",
                        201,
                        parameters -> backend.reports().create(ReportArchive.ON_DEMAND, List.of(), snapshot(), now())),
                Route.get(ROOT + "/reports/:id", this::download),
                Route.get(ROOT + "/openapi.yaml", parameters -> Reply.of(200, "application/yaml", description)));
    }

    private Bodies.Views views(Parameters parameters) {
        Snapshot snapshot = snapshot();
        Page<WatchedView> page =
                Page.of(Selections.views(snapshot, parameters), parameters.offset(), parameters.limit(USUAL_LIMIT));
        return new Bodies.Views(
                page.items().stream()
                        .map(view -> ViewJson.of(view, snapshot, now()))
                        .toList(),
                page.total(),
                page.next(),
                servers(snapshot));
    }

    private Bodies.View view(Parameters parameters) {
        Snapshot snapshot = snapshot();
        ViewDetail detail = ViewDetail.of(parameters.view(snapshot), backend.store());
        ViewReport report = detail.view().report();
        return new Bodies.View(
                ViewJson.of(detail.view(), snapshot, now()),
                report.pipeline(),
                report.verification().slices(),
                report.verification().leftOut(),
                report.failingUpstream(),
                report.consumer(),
                report.refresh(),
                detail.refreshes(),
                detail.changes());
    }

    private Bodies.Graphs lineage(Parameters parameters) {
        Snapshot snapshot = snapshot();
        List<Bodies.Graph> graphs = new ArrayList<>();
        for (ServerState server : snapshot.servers()) {
            if (requireNonNullElse(parameters.text("server"), server.name()).equals(server.name())) {
                Lineage lineage = new Lineage(snapshot.viewsOf(server.name()));
                for (Set<String> members : lineage.pipelines()) {
                    graphs.add(new Bodies.Graph(
                            members.stream().map(lineage::node).toList(), lineage.edgesWithin(members)));
                }
            }
        }
        Page<Bodies.Graph> page = Page.of(graphs, parameters.offset(), parameters.limit(USUAL_LIMIT));
        return new Bodies.Graphs(page.items(), page.total(), page.next());
    }

    private Bodies.FindingList findings(Parameters parameters) {
        Page<TrackedFinding> page =
                Selections.findings(backend, parameters, parameters.offset(), parameters.limit(USUAL_LIMIT));
        List<Bodies.PastFinding> findings = page.items().stream()
                .map(tracked -> new Bodies.PastFinding(
                        tracked.id(),
                        tracked.view(),
                        tracked.finding(),
                        tracked.since(),
                        tracked.resolvedAt(),
                        tracked.resolution()))
                .toList();
        return new Bodies.FindingList(findings, page.total(), page.next());
    }

    private Bodies.RoundList rounds(Parameters parameters) {
        Page<RoundLog.Round> page =
                new RoundLog(backend.store()).page(parameters.offset(), parameters.limit(USUAL_LIMIT));
        return new Bodies.RoundList(page.items(), page.total(), page.next());
    }

    private Bodies.SilenceList silences(Parameters parameters) {
        Page<Silence> page = Page.of(
                new Silences(backend.store()).active(now()), parameters.offset(), parameters.limit(USUAL_LIMIT));
        return new Bodies.SilenceList(page.items(), page.total(), page.next());
    }

    private Silence silence(Parameters parameters) {
        String reason = reason(parameters);
        Duration duration = Duration.ofMinutes(parameters.number("minutes", 1, LONGEST_SILENCE_MINUTES));
        return backend.watch()
                .silence(
                        parameters.view(snapshot()).id(),
                        parameters.choice("code", FindingCode.class),
                        duration,
                        reason);
    }

    private Bodies.Ended endSilence(Parameters parameters) {
        if (!backend.watch().endSilence(parameters.id())) {
            throw RequestException.notFound("No such silence is in force.");
        }
        return new Bodies.Ended(parameters.id());
    }

    private Bodies.AcceptanceList acceptances(Parameters parameters) {
        Page<Acceptances.Entry> page =
                Page.of(snapshot().acceptances(), parameters.offset(), parameters.limit(USUAL_LIMIT));
        return new Bodies.AcceptanceList(page.items(), page.total(), page.next());
    }

    private Acceptances.Entry accept(Parameters parameters) {
        String reason = reason(parameters);
        int id = parameters.number("finding", 1, Integer.MAX_VALUE);
        OpenFinding open = snapshot().views().stream()
                .flatMap(view -> view.findings().stream())
                .filter(each -> each.tracked().id() == id)
                .findFirst()
                .orElseThrow(() -> RequestException.notFound("No open finding has the id " + id + "."));
        if (!open.acceptable()) {
            throw RequestException.bad(
                    "Only a difference in the data can be accepted. Fix this fault, silence it, or ignore its code.");
        }
        Difference difference = open.finding().evidence().difference();
        boolean asSeen = difference == null
                || (isAbsentOr(parameters.text("rows"), difference.rows())
                        && isAbsentOr(parameters.text("keys"), difference.keys()));
        return Optional.of(open.tracked())
                .filter(tracked -> asSeen)
                .flatMap(tracked -> backend.watch().accept(tracked, reason))
                .orElseThrow(() -> new RequestException(
                        409, "The difference has changed meanwhile. Look at it again before you accept it."));
    }

    private Bodies.Ended endAcceptance(Parameters parameters) {
        if (!backend.watch().endAcceptance(parameters.id())) {
            throw RequestException.notFound("There is no such acceptance.");
        }
        return new Bodies.Ended(parameters.id());
    }

    private AuditRequests.Job audit(Parameters parameters) {
        ViewId view = parameters.view(snapshot()).id();
        Instant from = parameters.time("from");
        Instant to = parameters.time("to");
        if (from == null && to == null) {
            return backend.audits().start(view, null);
        }
        if (from == null || to == null || !from.isBefore(to)) {
            throw RequestException.bad("Give both ends of the range, the earlier first, or neither.");
        }
        return backend.audits().start(view, new TimeRange(from, to));
    }

    private Bodies.ReportList reports(Parameters parameters) {
        Page<Notice.Report> page = backend.reports().page(parameters.offset(), parameters.limit(USUAL_LIMIT));
        return new Bodies.ReportList(page.items(), page.total(), page.next());
    }

    private Reply download(Parameters parameters) {
        ReportFormat format = requireNonNullElse(parameters.choice("format", ReportFormat.class), ReportFormat.JSON);
        return StoredReports.reply(backend.reports(), parameters.id(), format)
                .with("Content-Disposition", "attachment; filename=\"" + format.fileName(parameters.id()) + "\"");
    }

    private List<Bodies.Server> servers(Snapshot snapshot) {
        return snapshot.servers().stream()
                .map(server -> new Bodies.Server(server, server.reachable(), server.stale(now()), server.paused(now())))
                .toList();
    }

    private Snapshot snapshot() {
        return backend.watch().snapshot();
    }

    private Instant now() {
        return backend.clock().instant().truncatedTo(ChronoUnit.MILLIS);
    }

    private static boolean isAbsentOr(@Nullable String given, @Nullable Long size) {
        return given == null || given.equals(String.valueOf(size));
    }

    private static String reason(Parameters parameters) {
        String reason = parameters.required("reason").strip();
        if (reason.length() > LONGEST_REASON) {
            throw RequestException.bad("The reason may have at most " + LONGEST_REASON + " characters.");
        }
        return reason;
    }

    private static Route get(String path, Function<Parameters, Object> body) {
        return Route.get(ROOT + path, parameters -> Reply.json(200, body.apply(parameters)));
    }

    private static Route post(String path, int status, Function<Parameters, Object> body) {
        return Route.post(ROOT + path, parameters -> Reply.json(status, body.apply(parameters)));
    }
}
