package io.mvwatch.migrations.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.migrations.report.CheckReport;
import io.mvwatch.migrations.report.CheckText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MigrationCheckTest {
    static final Clock CLOCK = Clock.fixed(Instant.parse("2026-06-01T08:00:00Z"), ZoneOffset.UTC);
    static final CheckOptions DEFAULTS = new CheckOptions(List.of(), false, CLOCK);

    @TempDir
    Path folder;

    static Stream<Change> changes() {
        return Stream.of("rollup", "pipeline").flatMap(name -> Change.in(name).stream());
    }

    @ParameterizedTest
    @MethodSource("changes")
    void reportsWhatAChangeBreaksAndNothingElse(Change change) throws IOException {
        CheckReport report = MigrationCheck.run(change.read(folder), DEFAULTS);

        assertThat(Change.alarms(report)).as("%s%n%s", change, CheckText.forTerminal(report, false)).containsExactlyInAnyOrderElementsOf(change.expected());
        assertThat(report.views().stream().flatMap(view -> view.report().findings().stream().map(finding -> view.report().name() + " " + finding.code().label()))).containsAll(change.notes());
    }
}
