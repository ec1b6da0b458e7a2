package io.mvwatch.agent.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.agent.config.AuditConfiguration;
import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.alerting.store.Memories;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class DataAuditsTest {
    private volatile Error failure;

    @Test
    void verdictCountsOnlyUnderItsDefinitionsAndUntilAnAuditFails(TestDatabase database, @TempDir Path directory)
            throws IOException {
        Trips.create(database);
        AuditConfiguration configuration = Dashboard.read(
                        Dashboard.configure(directory, database.url(), "include: " + database.name()))
                .audits();
        ServerEntry server = configuration.server(null);
        try (Store store = Store.open(directory);
                Auditor auditor = Auditor.open(server.nodes(), null, configuration.optionsFor(server));
                DataAudits audits = new DataAudits(
                        (snapshot, target, previous, forced, progress) -> {
                            if (failure != null) {
                                throw failure;
                            }
                            return auditor.check(snapshot, target, previous, forced, progress);
                        },
                        new Memories<>(store, "main", "verdict", TargetVerdict.class),
                        () -> {})) {
            Round round = Round.of(auditor.snapshot(), false);
            audits.follow(round);
            for (Error error : List.of(new OutOfMemoryError(), new NoClassDefFoundError())) {
                failure = null;
                assertThat(audit(audits, round).status()).isEqualTo(Status.HEALTHY);
                failure = error;
                assertThat(audit(audits, round).verification().reasonCode()).isEqualTo(ReasonCode.ERROR);
            }
            failure = null;
            assertThat(audit(audits, round).status()).isEqualTo(Status.HEALTHY);

            database.execute(
                    "ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(at) AS day, dock, 2 * count() AS trips FROM trips GROUP BY day, dock");
            Round changed = Round.of(auditor.snapshot(), false);
            audits.follow(changed);
            Verification voided = audits.report(changed).views().get(0).verification();
            assertThat(voided.reason()).endsWith("since a definition changed");
            assertThat(voided.coverage()).isZero();
        }
    }

    private static ViewReport audit(DataAudits audits, Round round) {
        audits.check(round.snapshot().targets().get(0), null, share -> {});
        return audits.report(round).views().get(0);
    }
}
