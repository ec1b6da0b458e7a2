package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.Access;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.SandboxOptions;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole audits under grants, row policies and profiles that ClickHouse itself enforces. */
class RestrictedUserTest {
    private static final Map<String, String> TRUTH = Map.of("sound.mv", "healthy", "lossy.mv", "failing/missing-rows");

    /** In this zone a day of the view begins at 18:30 UTC. */
    @AutoClose
    private static final Sandbox SERVER =
            Sandbox.start(SandboxOptions.defaults().withTimeZone("Asia/Kolkata"));

    @BeforeAll
    static void load() {
        SERVER.execute("CREATE DATABASE sound; USE sound;\n" + Sales.script("DAILY;\nHALVES;\n"));
        SERVER.execute(
                "CREATE DATABASE lossy; USE lossy;\n" + Sales.script("DAILY;\nLOAD id != 333;\nLOSE id = 333;\n"));
        SERVER.execute(
                "CREATE DATABASE deleted; USE deleted;\n"
                        + Sales.script(
                                "DAILY;\nLOAD true;\nDELETE FROM src WHERE id % 100 = 0;\nDELETE FROM daily WHERE shop = 'a';\n"));
        SERVER.execute("CREATE DATABASE joined; USE joined;\n" + Sales.script("""
                CREATE TABLE shops (shop String, size UInt8) ENGINE = MergeTree ORDER BY shop;
                CREATE TABLE copy (id UInt64, size UInt8) ENGINE = MergeTree ORDER BY id;
                CREATE MATERIALIZED VIEW mv TO copy AS SELECT id, size FROM src LEFT JOIN shops USING shop;
                INSERT INTO shops VALUES ('a', 1);
                HALVES;
                """));
        SERVER.execute("CREATE DATABASE large; USE large;\n"
                + Sales.script("DAILY;\nINSERT INTO src SELECT made.* FROM made, numbers(400) AS copies;\n"));
        // The server cannot list the detached tables of such a database in every version.
        SERVER.execute("CREATE DATABASE foreign ENGINE = Filesystem");
    }

    @ParameterizedTest
    @ValueSource(strings = {"src", "daily", "src daily"})
    void aRowPolicyGivesNeitherAnAlarmNorHealth(String tables) {
        Access access = Access.FULL;
        for (String database : List.of("sound", "lossy", "deleted")) {
            for (String table : tables.split(" ")) {
                access = access.withRowPolicy(database, table, "shop != 'a'");
            }
        }
        SERVER.restrict(access);

        assertThat(audit(SERVER.url(), "strict", MethodChoice.AUTO, "sound", "lossy", "deleted")
                        .views())
                .hasSize(3)
                .allSatisfy(view -> {
                    assertThat(Audits.verdict(view)).as(Audits.describe(view)).isEqualTo("unverified");
                    assertThat(view.verification().reason()).contains("row policy");
                });
    }

    @Test
    void aRowPolicyOnAJoinedTableIsNoticed() {
        SERVER.restrict(Access.FULL.withRowPolicy("joined", "shops", "size > 1"));

        assertThat(audit(SERVER.url(), "strict", MethodChoice.AUTO, "joined").views())
                .singleElement()
                .satisfies(view -> assertThat(view.verification().reason()).contains("a row policy on joined.shops"));
    }

    @Test
    void aUserWhoCannotSeeEveryViewIsTold() {
        SERVER.restrict(Access.FULL.withGrants(List.of("SELECT ON sound.*", "SELECT ON system.*")));

        AuditReport report = audit(SERVER.url(), "auditor", MethodChoice.AUTO, "sound", "lossy");
        assertThat(verdicts(report)).containsOnlyKeys("sound.mv");
        assertThat(report.leftOut())
                .anyMatch(omission -> omission.what().equals("views in other databases")
                        && omission.why().contains("GRANT SHOW TABLES ON *.*"));
    }

    @Test
    void aSettingThatCannotBePinnedCostsOnlyTheViewsThatItCanChange() {
        SERVER.restrict(Access.FULL.withSetting("join_use_nulls", 1));

        AuditReport strict = audit(SERVER.url(), "strict", MethodChoice.AUTO, "sound", "lossy", "joined");
        assertThat(verdicts(strict)).containsAllEntriesOf(TRUTH).containsEntry("joined.mv", "unverified");
        assertThat(strict.views())
                .filteredOn(view -> view.database().equals("joined"))
                .allSatisfy(view -> assertThat(view.verification().reason()).contains("join_use_nulls = 1"));
        assertThat(verdicts(audit(SERVER.url(), "auditor", MethodChoice.AUTO, "joined")))
                .containsEntry("joined.mv", "healthy");
    }

    @ParameterizedTest
    @EnumSource(names = {"REPLAY", "SERVER"})
    void viewsAreEvaluatedInTheServersTimeZone(MethodChoice method) {
        SERVER.restrict(Access.FULL.withSetting("session_timezone", "America/Los_Angeles"));

        AuditReport report = audit(SERVER.url(), "auditor", method, "sound", "lossy");
        assertThat(verdicts(report)).isEqualTo(TRUTH);
        assertThat(report.leftOut()).extracting(Omission::what).doesNotContain("detached views");
    }

    @Test
    void aProfilesReadLimitMakesTheBatchesSmaller() {
        SERVER.restrict(Access.FULL.withSetting("max_rows_to_read", 150_000));

        assertHealthy(audit(SERVER.url(), "strict", MethodChoice.SERVER, "large"));
    }

    @Test
    void aProxysTimeOutMakesTheBatchSmaller() {
        SERVER.restrict(Access.FULL);
        try (FaultyProxy proxy = FaultyProxy.before(SERVER)) {
            Predicate<String> comparison =
                    sql -> sql.contains("large.src") && sql.contains("large.daily") && sql.startsWith("SELECT");
            proxy.once(comparison, Fault.status(504));

            assertHealthy(audit(proxy.url(), "auditor", MethodChoice.SERVER, "large"));
            assertThat(proxy.queries().stream().filter(comparison).distinct()).hasSizeGreaterThan(2);
        }
    }

    @Test
    void aMutationThatWaitsNeverMakesALossHealthy() {
        SERVER.restrict(Access.FULL);
        try (TestDatabase database = TestDatabase.create(SERVER)) {
            Sales.create(database, "DAILY;\nLOAD id != 133;\nLOSE id = 133;\nSYSTEM STOP MERGES src;\n");
            database.execute("ALTER TABLE src UPDATE buyer = 0 WHERE id > 590 SETTINGS mutations_sync = 0");
            assertThat(verdicts(Audits.run(SERVER.url(), Audits.of(database)))).containsValue("failing/missing-rows");

            database.execute("ALTER TABLE src UPDATE cents = 0 WHERE id > 590 SETTINGS mutations_sync = 0");
            ViewReport view = Audits.view(Audits.run(SERVER.url(), Audits.of(database)), "mv");
            assertThat(Audits.verdict(view)).isEqualTo("unverified");
            assertThat(view.verification().reason()).contains("mutation");
        }
    }

    @Test
    void aQueryWithAMaskedSecretIsUnverified() {
        SERVER.restrict(Access.FULL);
        try (TestDatabase database = TestDatabase.create(SERVER)) {
            Sales.create(database, """
                    CREATE TABLE copy (id UInt64, sealed String) ENGINE = MergeTree ORDER BY id;
                    CREATE MATERIALIZED VIEW mv TO copy AS SELECT id, encrypt('aes-128-ecb', shop, '0123456789abcdef') AS sealed FROM src;
                    HALVES;
                    """);

            ViewReport view = Audits.view(Audits.run(SERVER.url(), Audits.of(database)), "mv");
            assertThat(Audits.verdict(view)).isEqualTo("unverified");
            assertThat(view.verification().reason()).contains("[HIDDEN]");
        }
    }

    private static AuditReport audit(String url, String user, MethodChoice method, String... databases) {
        AuditOptions options = Audits.by(
                method, Audits.QUICK.withWanted(view -> List.of(databases).contains(view.database())));
        try (Auditor auditor = Auditor.open(List.of(ConnectionSettings.of(url, user, null)), null, options)) {
            return auditor.audit(auditor.snapshot(), share -> {});
        }
    }

    private static void assertHealthy(AuditReport report) {
        assertThat(report.views())
                .singleElement()
                .satisfies(view -> assertThat(Audits.verdict(view))
                        .as(Audits.describe(view))
                        .isEqualTo("healthy"));
    }

    private static Map<String, String> verdicts(AuditReport report) {
        return report.views().stream().collect(toMap(ViewReport::qualifiedName, Audits::verdict));
    }
}
