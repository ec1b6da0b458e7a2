package io.mvwatch.alerting.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
}
