package io.mvwatch.alerting.store;

import static io.mvwatch.alerting.Reports.missingRows;
import static io.mvwatch.alerting.Reports.view;
import static io.mvwatch.alerting.schema.Tables.OUTBOX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.alerting.Watching;
import io.mvwatch.alerting.report.Digest;
import io.mvwatch.alerting.report.ReportArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
    @TempDir
    Path directory;

    @Test
    void refusesASecondAgent() {
        try (Store first = Store.open(directory)) {
            assertThatThrownBy(() -> Store.open(first.directory())).hasMessageContaining("Another agent is using");
        }
        Store.open(directory).close();
    }

    @Test
    void refusesAStoreFromANewerVersion() {
        try (Store store = Store.open(directory)) {
            store.write(sql -> sql.execute("PRAGMA user_version = 99"));
        }
        assertThatThrownBy(() -> Store.open(directory)).hasMessageContaining("written by a newer mvwatch (format 99");
    }

    @Test
    void namesADamagedFile() throws IOException {
        Files.writeString(directory.resolve("mvwatch.db"), "not a database ".repeat(100));
        assertThatThrownBy(() -> Store.open(directory)).hasMessageContaining("mvwatch.db is damaged");
    }

    @Test
    void opensInADirectoryWithAnOddName() {
        Path odd = directory.resolve("my data?mode=ro #100%");
        Store.open(odd).close();
        assertThat(odd.resolve("mvwatch.db")).isNotEmptyFile();
    }

    @Test
    void nestedWritesRollBackTogether() {
        try (Store store = Store.open(directory)) {
            Memories<String> memories = new Memories<>(store, "main", "note", String.class);
            memories.put("kept", "1");
            assertThatThrownBy(() -> store.write(sql -> {
                        memories.put("kept", "2");
                        throw new IllegalStateException();
                    }))
                    .isInstanceOf(IllegalStateException.class);
            memories.put("dropped", "3");
            memories.keepOnly(Set.of("kept"));
            assertThat(memories.get("kept")).contains("1");
            assertThat(memories.get("dropped")).isEmpty();
        }
    }

    @Test
    void errorInAWriteLeavesNoTransactionOpen() {
        try (Store store = Store.open(directory)) {
            assertThatThrownBy(() -> store.write(sql -> {
                        throw new OutOfMemoryError();
                    }))
                    .isInstanceOf(OutOfMemoryError.class);
            Memories<String> memories = new Memories<>(store, "main", "note", String.class);
            memories.put("after", "1");
            assertThat(memories.get("after")).contains("1");
        }
    }

    @Test
    void isPrivateToItsOwner() throws IOException {
        Path data = Files.createDirectories(directory.resolve("data/reports")).getParent();
        Files.writeString(data.resolve("reports/mvwatch-report-9.md"), "from an earlier version");
        try (Watching agent = new Watching(data);
                Stream<Path> files = withReport(agent)) {
            assertThat(files)
                    .hasSizeGreaterThan(9)
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .as("%s", file)
                            .endsWith("------"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noticesThatItWasEmptiedOrSetBackAndUsesNoIdTwice(boolean emptied) throws IOException {
        Path file = directory.resolve("mvwatch.db");
        Store.open(directory).close();
        byte[] older = emptied ? new byte[0] : Files.readAllBytes(file);
        try (Watching agent = new Watching(directory, Watching.idleReceiver())) {
            agent.round(view("daily_mv", missingRows()));
            agent.restart();
            assertThat(agent.store.loss()).isNull();
        }
        Files.write(file, older);
        try (Watching agent = new Watching(directory, Watching.idleReceiver())) {
            assertThat(agent.store.loss()).contains("was emptied, or replaced by an older copy");
            agent.round(view("daily_mv", missingRows()));
            assertThat(agent.announced()).containsExactly("opened 2");
            assertThat(agent.store.<List<Integer>>read(
                            sql -> sql.selectFrom(OUTBOX).fetch(OUTBOX.ID)))
                    .containsExactly(2);
        }
    }

    private static Stream<Path> withReport(Watching agent) throws IOException {
        new ReportArchive(agent.store, agent.outbox, Digest::title)
                .create("daily", List.of("team"), agent.watch.snapshot(), agent.clock.instant());
        return Files.walk(agent.store.directory());
    }
}
