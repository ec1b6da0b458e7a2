package io.mvwatch.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.RepairPlanner;
import io.mvwatch.repair.run.RepairRequest;
import io.mvwatch.repair.run.Repairer;
import io.mvwatch.repair.script.RepairAdvisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Audits and repairs for tests, in which nothing needs a long wait. */
record Repairs(String url, TableName view, AuditOptions options, RepairRequest request) {
    /** @param lines what the command printed */
    record Outcome(boolean good, String lines) {}

    static Repairs of(String url, TableName view) {
        return new Repairs(
                url,
                view,
                AuditOptions.DEFAULT
                        .withSettleTime(Duration.ZERO)
                        .withWanted(view::equals)
                        .withDepth(true, MethodChoice.SERVER, 1_000_000),
                new RepairRequest(
                        view, null, Duration.ofSeconds(20), RepairPlanner.STEP_ROWS, RepairRequest.LOCK_TIMEOUT));
    }

    static Repairs of(Twins twins) {
        return of(twins.faulty.url(), twins.view("mv"));
    }

    Repairs trusting() {
        return with(options.trustingSources());
    }

    Repairs with(AuditOptions other) {
        return new Repairs(url, view, other, request);
    }

    Repairs with(Duration patience, long stepRows, Duration lockTimeout) {
        return new Repairs(
                url, view, options, new RepairRequest(view, request.range(), patience, stepRows, lockTimeout));
    }

    AuditReport audit() {
        try (Auditor auditor = open()) {
            ClusterSnapshot snapshot = auditor.snapshot();
            RepairAdvisor advisor = new RepairAdvisor();
            return snapshot.report(
                    auditor.checkAll(snapshot, verdict -> advisor.advise(snapshot, verdict), share -> {}));
        }
    }

    List<Finding> findings() {
        return audit().views().stream()
                .flatMap(each -> each.findings().stream())
                .filter(finding -> finding.severity() != Severity.INFO)
                .toList();
    }

    List<String> script() {
        return findings().stream().flatMap(finding -> finding.repair().stream()).toList();
    }

    Outcome preview() {
        return run(Repairer::preview);
    }

    Outcome apply() {
        return run(Repairer::apply);
    }

    Outcome undo() {
        return run(Repairer::undo);
    }

    void assertApplies() {
        Outcome outcome = apply();
        assertThat(outcome.good()).as(outcome.lines()).isTrue();
    }

    private Outcome run(BiPredicate<Repairer, ClusterSnapshot> action) {
        List<String> lines = new ArrayList<>();
        try (Auditor auditor = open()) {
            boolean good =
                    action.test(new Repairer(auditor, nodes(), request, lines::add, lines::add), auditor.snapshot());
            return new Outcome(good, String.join("\n", lines));
        }
    }

    private Auditor open() {
        return Auditor.open(nodes(), null, options);
    }

    private List<ConnectionSettings> nodes() {
        return List.of(ConnectionSettings.of(url, null, null));
    }
}
