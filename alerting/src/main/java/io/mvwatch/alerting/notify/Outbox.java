package io.mvwatch.alerting.notify;

import static io.mvwatch.alerting.schema.Tables.OUTBOX;

import io.mvwatch.alerting.schema.tables.records.OutboxRecord;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.alerting.store.Store;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.Cursor;

/** Messages not yet delivered. One is added in the transaction of the event it tells of, and removed once accepted. */
public final class Outbox {
    /** Keeps a message within what Slack and mail readers show. */
    private static final int CHANGES_PER_MESSAGE = 20;

    record Entry(int id, Notice notice, Instant createdAt, int attempts) {}

    private final Store store;
    private volatile List<Receiver> receivers;

    public Outbox(Store store, List<Receiver> receivers) {
        this.store = store;
        this.receivers = receivers;
    }

    public List<Receiver> receivers() {
        return receivers;
    }

    /** Messages for a receiver that has left stay, and go out if it comes back in time. */
    public void follow(List<Receiver> configured) {
        receivers = configured;
    }

    public void announce(List<Notice.Change> changes, Instant now) {
        for (Receiver receiver : receivers) {
            List<Notice.Change> wanted =
                    changes.stream().filter(receiver::wants).toList();
            for (int from = 0; from < wanted.size(); from += CHANGES_PER_MESSAGE) {
                add(
                        receiver.name(),
                        new Notice.Findings(wanted.subList(from, Math.min(from + CHANGES_PER_MESSAGE, wanted.size()))),
                        now);
            }
        }
    }

    public void broadcast(Notice notice, Instant now) {
        receivers.forEach(receiver -> add(receiver.name(), notice, now));
    }

    public void add(String receiver, Notice notice, Instant now) {
        store.write(sql -> sql.insertInto(OUTBOX, OUTBOX.RECEIVER, OUTBOX.BODY, OUTBOX.CREATED_AT, OUTBOX.DUE_AT)
                .values(receiver, Json.write(notice), now, now)
                .execute());
    }

    public int pending(String receiver) {
        return store.read(sql -> sql.fetchCount(OUTBOX, OUTBOX.RECEIVER.eq(receiver)));
    }

    /** Gives up on old messages, and returns how many. */
    public int deleteBefore(Instant cutoff) {
        return store.writeReturning(sql ->
                sql.deleteFrom(OUTBOX).where(OUTBOX.CREATED_AT.lt(cutoff)).execute());
    }

    /** The oldest message that is due. None passes an earlier one about the same view or server. */
    Optional<Entry> next(String receiver, Instant now) {
        return store.read(sql -> {
            Set<String> waiting = new HashSet<>();
            try (Cursor<OutboxRecord> rows = sql.selectFrom(OUTBOX)
                    .where(OUTBOX.RECEIVER.eq(receiver))
                    .orderBy(OUTBOX.ID)
                    .fetchLazy()) {
                for (OutboxRecord row : rows) {
                    Notice notice = Json.read(row.getBody(), Notice.class);
                    List<String> topics = topics(notice);
                    if (!row.getDueAt().isAfter(now) && topics.stream().noneMatch(waiting::contains)) {
                        return Optional.of(new Entry(row.getId(), notice, row.getCreatedAt(), row.getAttempts()));
                    }
                    waiting.addAll(topics);
                }
            }
            return Optional.empty();
        });
    }

    /** Fails if the store cannot be written, and so could not note the delivery either. */
    void noteAttempt(Entry entry) {
        store.write(sql -> sql.update(OUTBOX)
                .set(OUTBOX.ATTEMPTS, entry.attempts() + 1)
                .where(OUTBOX.ID.eq(entry.id()))
                .execute());
    }

    void remove(Entry entry) {
        store.write(
                sql -> sql.deleteFrom(OUTBOX).where(OUTBOX.ID.eq(entry.id())).execute());
    }

    void postpone(Entry entry, Instant due) {
        store.write(sql -> sql.update(OUTBOX)
                .set(OUTBOX.DUE_AT, due)
                .where(OUTBOX.ID.eq(entry.id()))
                .execute());
    }

    private static List<String> topics(Notice notice) {
        if (notice instanceof Notice.Findings findings) {
            return findings.changes().stream()
                    .map(change -> change.view().query())
                    .toList();
        }
        if (notice instanceof Notice.Blind blind) {
            return List.of(blind.server());
        }
        return notice instanceof Notice.Recovered recovered ? List.of(recovered.server()) : List.of();
    }
}
