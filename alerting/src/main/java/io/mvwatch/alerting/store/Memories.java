package io.mvwatch.alerting.store;

import static io.mvwatch.alerting.schema.Tables.MEMORIES;

import io.mvwatch.alerting.schema.tables.records.MemoriesRecord;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.Condition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Named values of one type that outlive a restart, such as the verified slices of each target. */
public final class Memories<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Memories.class);

    private final Store store;
    private final String server;
    private final String kind;
    private final Class<T> type;

    public Memories(Store store, String server, String kind, Class<T> type) {
        this.store = store;
        this.server = server;
        this.kind = kind;
        this.type = type;
    }

    public Optional<T> get(String name) {
        Optional<String> body = store.read(sql -> sql.select(MEMORIES.BODY)
                .from(MEMORIES)
                .where(mine(), MEMORIES.NAME.eq(name))
                .fetchOptional(MEMORIES.BODY));
        try {
            return body.map(text -> Json.read(text, type));
        } catch (UncheckedIOException e) {
            // Whatever is remembered here can be worked out again.
            LOG.warn("Forgetting the {} of {}, which this version cannot read", kind, name);
            return Optional.empty();
        }
    }

    public void put(String name, T value) {
        String body = Json.write(value);
        store.write(sql -> sql.insertInto(MEMORIES)
                .set(new MemoriesRecord(server, kind, name, body))
                .onDuplicateKeyUpdate()
                .set(MEMORIES.BODY, body)
                .execute());
    }

    public void keepOnly(Set<String> names) {
        List<String> stored = store.read(
                sql -> sql.select(MEMORIES.NAME).from(MEMORIES).where(mine()).fetch(MEMORIES.NAME));
        store.write(sql -> stored.stream()
                .filter(name -> !names.contains(name))
                .forEach(name -> sql.deleteFrom(MEMORIES)
                        .where(mine(), MEMORIES.NAME.eq(name))
                        .execute()));
    }

    private Condition mine() {
        return MEMORIES.SERVER.eq(server).and(MEMORIES.KIND.eq(kind));
    }
}
