package io.mvwatch.migrations.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.migrations.report.CheckReport;
import io.mvwatch.migrations.report.CheckText;
import io.mvwatch.migrations.rows.SuppliedRows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MigrationCheckTest {
    static final Clock CLOCK = Clock.fixed(Instant.parse("2026-06-01T08:00:00Z"), ZoneOffset.UTC);
    static final CheckOptions DEFAULTS = new CheckOptions(List.of(), false, CLOCK);

    @TempDir
    Path folder;

    static Stream<Change> changes() {
        return Stream.of("rollup", "pipeline", "messages").flatMap(name -> Change.in(name).stream());
    }

    @ParameterizedTest
    @MethodSource("changes")
    void reportsWhatAChangeBreaksAndNothingElse(Change change) throws IOException {
        CheckReport report = MigrationCheck.run(change.read(folder), DEFAULTS);

        assertThat(Change.alarms(report))
                .as("%s%n%s", change, CheckText.forTerminal(report, false))
                .containsExactlyInAnyOrderElementsOf(change.expected());
        assertThat(report.views().stream()
                        .flatMap(view -> view.report().findings().stream()
                                .map(finding -> view.report().name() + " "
                                        + finding.code().label())))
                .containsAll(change.notes());
    }

    @Test
    void leavesOutAFlawThatTheOlderFilesHave() throws IOException {
        Change flawed = named("a distinct count in a Summing table");
        CheckReport report = check(
                new Change(
                        "",
                        flawed.schema() + flawed.files().get(0),
                        List.of("ALTER TABLE daily ADD COLUMN note String"),
                        List.of(),
                        List.of()),
                DEFAULTS);

        assertThat(Change.alarms(report)).isEmpty();
        assertThat(report.affected().get(0).report().verification().leftOut())
                .extracting(Omission::what)
                .containsExactly("its unmergeable-aggregate");
    }

    @Test
    void showsTheRowsThatAShortKeyCollapses() throws IOException {
        Finding collapse = check(named("a new key outside the sorting key"), DEFAULTS)
                .views()
                .get(0)
                .report()
                .findings()
                .get(0);

        assertThat(collapse.evidence().difference().examples().columns())
                .startsWith("day", "dock", "bike", "trips expected", "actual");
        assertThat(collapse.evidence().difference().examples().rows())
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row.get(4)).isEqualTo(TextTable.ABSENT));
    }

    @Test
    void saysHowTheOutputDiffersOnTheUsersRows() throws IOException {
        CheckReport report = check(
                named("a wider filter"),
                withRows(
                        "2026-05-01 10:00:00,east,b1,paid,100\n2026-05-01 11:00:00,west,b2,settled,30\n2026-05-01 12:00:00,west,b2,open,7\n"));

        Finding note = Iterables.getOnlyElement(report.views().get(0).report().findings());
        assertThat(note.summary())
                .isEqualTo(
                        "For 3 test rows the changed query gives 2 rows instead of 1, and differs in dock, trips, cents.");
        assertThat(note.evidence().difference().examples().rows())
                .containsExactly(
                        List.of("dock", "east", "west, east"),
                        List.of("trips", "1 in all", "2 in all"),
                        List.of("cents", "100 in all", "130 in all"));
    }

    @Test
    void theUsersRowsCanShowThatTheKeyDecidesAColumn() throws IOException {
        Change change = named("a new key outside the sorting key");

        assertThat(Change.alarms(check(
                        change, withRows("2026-05-01 10:00:00,east,b1,paid,1\n2026-05-01 11:00:00,west,b2,paid,1\n"))))
                .isEmpty();
        assertThat(Change.alarms(check(
                        change, withRows("2026-05-01 10:00:00,east,b1,paid,1\n2026-05-01 11:00:00,east,b2,paid,1\n"))))
                .isEqualTo(change.expected());
    }

    @Test
    void aViewThatLetsNoRowThroughIsNotHealthy() throws IOException {
        assertThat(Change.alarms(check(named("history rebuilt"), withRows("2026-05-01 10:00:00,east,b1,open,1\n"))))
                .containsExactly("daily_mv unverified");
    }

    @Test
    void nothingIsLostBetweenMigrationsWhileInsertsArePaused() throws IOException {
        assertThat(Change.alarms(check(
                        named("a view dropped in one migration and created by the next"),
                        new CheckOptions(List.of(), true, CLOCK))))
                .isEmpty();
    }

    @Test
    void givesTheRepairCommandForANewView() throws IOException {
        assertThat(check(named("a new view without a backfill"), DEFAULTS).affected())
                .singleElement()
                .satisfies(view -> assertThat(view.report().findings())
                        .extracting(Finding::repairCommand)
                        .containsExactly("mvwatch repair --url URL --view default.bikes_mv --apply"));
    }

    private CheckReport check(Change change, CheckOptions options) throws IOException {
        return MigrationCheck.run(change.read(folder), options);
    }

    private static Change named(String title) {
        return changes()
                .filter(change -> change.title().equals(title))
                .findFirst()
                .orElseThrow();
    }

    private static CheckOptions withRows(String csv) {
        return new CheckOptions(
                List.of(new SuppliedRows(
                        "rides", "rides.csv", ("ts,dock,bike,state,cents\n" + csv).getBytes(StandardCharsets.UTF_8))),
                false,
                CLOCK);
    }
}
