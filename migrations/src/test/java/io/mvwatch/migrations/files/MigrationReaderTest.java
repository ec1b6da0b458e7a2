package io.mvwatch.migrations.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MigrationReaderTest {
    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10_c.up.sql 10_c.down.sql 2_b.up.sql 2_b.down.sql 1_a.up.sql       | 1_a.up.sql 2_b.up.sql 10_c.up.sql
            V1_1__b.sql V1__a.sql U1__a.sql V1.10__d.sql V1.2__c.sql R__all.sql | V1__a.sql V1_1__b.sql V1.2__c.sql V1.10__d.sql R__all.sql
            V1__a.sql V2__b.sql B2__all.sql V3__c.sql                           | B2__all.sql V3__c.sql
            2_b/up.sql 2_b/down.sql 10_c/up.sql 1_a/migration.sql               | 1_a/migration.sql 2_b/up.sql 10_c/up.sql
            1_a_up.sql 1_a_down.sql 2_scale_down.sql 3_2fa.sql                  | 1_a_up.sql 2_scale_down.sql 3_2fa.sql
            step10.sql step9.sql notes.txt .git/1.sql                           | step9.sql step10.sql
            20260102030405_b.sql 20251231000000_a.SQL                           | 20251231000000_a.SQL 20260102030405_b.sql
            """)
    void runsTheStepsUpInOrder(String files, String order) throws IOException {
        for (String file : files.split(" ", -1)) {
            write(file, "SELECT 1");
        }

        assertThat(read(Map.of()).added())
                .extracting(migration ->
                        folder.relativize(Path.of(migration.file())).toString())
                .containsExactly(order.split(" ", -1));
        assertThat(warnings).isEmpty();
    }

    @Test
    void sortsNumberedFilesThatAShellListed() throws IOException {
        List<Path> listed = List.of(write("schema.sql", ""), write("10.sql", ""), write("2.sql", ""));

        assertThat(reader(Map.of()).read(listed, List.of(), true).added())
                .extracting(migration -> Path.of(migration.file()).getFileName().toString())
                .containsExactly("schema.sql", "2.sql", "10.sql");
    }

    @Test
    void saysThatADumpBesideTheMigrationsIsNotRun() throws IOException {
        write("migrations/1_a.sql", "");
        write("schema.sql", "");

        assertThat(read(Map.of()).added()).hasSize(1);
        assertThat(warnings).singleElement().asString().contains("schema.sql was not run");
    }

    @Test
    void refusesTwoSeriesInOneFolder() throws IOException {
        write("clustered/1_a.sql", "");
        write("single/1_a.sql", "");

        assertThatThrownBy(() -> read(Map.of())).hasMessageContaining("have the same number");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-- +goose Up\n-- +goose StatementBegin\nCREATE DATABASE a\n-- +goose StatementEnd\nCREATE DATABASE b;\n-- +goose Down\nDROP DATABASE ${gone};",
                "\uFEFF-- migrate:up transaction:false\r\n\r\nCREATE DATABASE a;\r\n\r\nCREATE DATABASE b\r\n-- migrate:down\r\nDROP DATABASE a;",
                "-- +migrate Down\nDROP DATABASE a;\n-- +migrate Up\rCREATE DATABASE a; CREATE DATABASE b"
            })
    void neverRunsTheStepDown(String text) throws IOException {
        write("1.sql", text);

        List<Step> steps = read(Map.of()).steps();
        assertThat(steps).extracting(Step::text).containsExactly("CREATE DATABASE a", "CREATE DATABASE b");
        assertThat(steps)
                .allSatisfy(step -> assertThat(
                                text.lines().toList().get(step.location().line() - 1))
                        .contains(step.text()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${db}",
                "${other:-shop}",
                "{{ db }}",
                "{{.db}}",
                "{db:Identifier}",
                "{db}",
                "$db",
                "${flyway:defaultSchema}"
            })
    void fillsEachFormOfPlaceholder(String placeholder) throws IOException {
        write("1.sql", "DROP TABLE " + placeholder + ".t ON CLUSTER '{cluster}' -- not ${this}");

        assertThat(read(Map.of("db", "shop", "flyway:defaultSchema", "shop")).steps())
                .extracting(Step::text)
                .containsExactly("DROP TABLE shop.t ON CLUSTER '{cluster}'");
    }

    @Test
    void namesEachPlaceholderWithoutAValue() throws IOException {
        write(
                "1.sql",
                "SELECT '$.price', '$dollars';\nCREATE TABLE ${db}.t (a String) ENGINE = Kafka('{{ brokers }}')");

        assertThatThrownBy(() -> read(Map.of()))
                .hasMessageMatching(
                        "No value was given for db \\(.*1.sql:2\\), brokers \\(.*1.sql:2\\): add --var db=VALUE --var brokers=VALUE.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"002_b.up.sql", "2", "002_b.down.sql"})
    void beginsAtTheEarliestFileThatIsNamed(String from) throws IOException {
        for (String file : List.of("001_a.up.sql", "002_b.up.sql", "002_b.down.sql", "003_c.up.sql")) {
            write(file, "SELECT 1");
        }

        Migrations migrations = reader(Map.of())
                .read(List.of(folder), List.of(folder.resolve("003_c.up.sql").toString(), from), true);
        assertThat(migrations.older()).hasSize(1);
        assertThat(migrations.added()).hasSize(2);
    }

    @Test
    void refusesToAcceptAnUnknownCode() throws IOException {
        write("1.sql", "-- mvwatch: accept missing-row");

        assertThatThrownBy(() -> read(Map.of()))
                .hasMessageContaining("accepts 'missing-row', which is not the code of a finding");
    }

    private Path write(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        return Files.writeString(folder.resolve(file), text);
    }

    private Migrations read(Map<String, String> variables) {
        return reader(variables).read(List.of(folder), List.of(), true);
    }

    private MigrationReader reader(Map<String, String> variables) {
        return new MigrationReader(
                file -> assertDoesNotThrow(() -> Files.readString(file)), variables, "default", warnings::add);
    }
}
