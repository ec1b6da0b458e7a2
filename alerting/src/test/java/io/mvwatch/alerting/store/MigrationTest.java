package io.mvwatch.alerting.store;

import static io.mvwatch.alerting.Reports.daily;
import static io.mvwatch.alerting.Reports.days;
import static io.mvwatch.alerting.Reports.difference;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mvwatch.alerting.Watching;
import io.mvwatch.alerting.drift.DefinitionHistory;
import io.mvwatch.alerting.history.Acceptances;
import io.mvwatch.alerting.history.RefreshLog;
import io.mvwatch.alerting.history.RoundLog;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.report.Digest;
import io.mvwatch.alerting.report.ReportArchive;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The file was written by the agent of commit 9bacf80, with one loss open and silenced, and one repaired. */
class MigrationTest {
    @Test
    void storeOfFormatOneOpensWhole(@TempDir Path directory) throws IOException {
        try (InputStream written = MigrationTest.class.getResourceAsStream("format-1.db")) {
            Files.copy(written, directory.resolve("mvwatch.db"));
        }
        assertThat(directory.resolve("mvwatch.db")).content(ISO_8859_1).contains("sample-key");
        assertThat(Acceptances.in(directory)).isEmpty();

        try (Watching agent = new Watching(directory, Watching.idleReceiver())) {
            Instant opened = Instant.parse("2026-12-29T23:48:52.070Z");
            assertThat(agent.store.loss()).isNull();
            assertThat(agent.history()).hasSize(5);
            assertThat(agent.history())
                    .filteredOn(tracked -> tracked.finding().code() == FindingCode.MISSING_ROWS)
                    .extracting(tracked -> tracked.view().name(), TrackedFinding::since, TrackedFinding::resolvedAt)
                    .containsExactly(
                            tuple("daily_mv", opened, null),
                            tuple("mended_mv", opened, Instant.parse("2026-12-29T23:49:02.048Z")));
            assertThat(agent.watch.snapshot().views()).hasSize(4);
            assertThat(agent.watch.snapshot().silences())
                    .extracting(Silence::reason)
                    .containsExactly("backfill");
            assertThat(new RoundLog(agent.store).page(0, 1).total()).isEqualTo(11);
            assertThat(new RefreshLog(agent.store).latest(new ViewId("main", "shop", "docks_rv"), 9))
                    .hasSize(1);
            assertThat(new ReportArchive(agent.store, agent.outbox, Digest::title)
                            .page(0, 9)
                            .items())
                    .hasSize(1);
            assertThat(new DefinitionHistory(agent.store, "main")
                            .of(agent.daily().report()))
                    .singleElement()
                    .satisfies(change -> assertThat(change.diff()).contains("+    `rider` String"));
            TargetVerdict verdict = new Memories<>(agent.store, "main", "verdict", TargetVerdict.class)
                    .get("127.0.0.1:18471/shop.daily")
                    .orElseThrow();
            assertThat(verdict.views().get(0).findings())
                    .extracting(Finding::summary)
                    .containsExactly("72 source rows of 2026-01-03 never reached shop.daily.");
            assertThat(verdict.checkpoints())
                    .as("the old slices are compared again")
                    .isEmpty();
            assertThat(agent.daily().findings().get(0).tracked().differing().ranges())
                    .containsExactly(days(3, 3));
            try (Stream<Path> files = Files.list(directory)) {
                assertThat(files)
                        .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("sample-key"));
            }

            agent.round(daily("==3=", difference(FindingCode.MISSING_ROWS, days(3, 3), 72)));
            assertThat(agent.daily().findings().get(0).since()).isEqualTo(opened);
            agent.quietRounds(daily("===="));
            assertThat(agent.announced()).containsExactly("opened 1", "opened 2", "resolved 2", "fixed 1");
        }
    }
}
