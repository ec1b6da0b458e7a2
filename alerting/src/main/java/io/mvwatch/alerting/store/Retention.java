package io.mvwatch.alerting.store;

import static io.mvwatch.alerting.schema.Tables.ACCEPTANCES;
import static io.mvwatch.alerting.schema.Tables.DEFINITIONS;
import static io.mvwatch.alerting.schema.Tables.FINDINGS;
import static io.mvwatch.alerting.schema.Tables.REFRESHES;
import static io.mvwatch.alerting.schema.Tables.ROUNDS;
import static io.mvwatch.alerting.schema.Tables.SILENCES;

import io.mvwatch.alerting.schema.tables.Definitions;
import java.time.Instant;
import org.jooq.impl.DSL;

/** Deletes old history. Open and accepted findings and current definitions stay, however old. */
public final class Retention {
    private Retention() {}

    public static void deleteBefore(Store store, Instant cutoff) {
        Definitions successor = DEFINITIONS.as("successor");
        store.write(sql -> {
            sql.deleteFrom(ROUNDS).where(ROUNDS.STARTED_AT.lt(cutoff)).execute();
            sql.deleteFrom(FINDINGS)
                    .where(
                            FINDINGS.RESOLVED_AT.lt(cutoff),
                            FINDINGS.ID.notIn(DSL.select(ACCEPTANCES.FINDING_ID).from(ACCEPTANCES)))
                    .execute();
            sql.deleteFrom(REFRESHES).where(REFRESHES.ATTEMPTED_AT.lt(cutoff)).execute();
            sql.deleteFrom(SILENCES).where(SILENCES.EXPIRES_AT.lt(cutoff)).execute();
            sql.deleteFrom(DEFINITIONS)
                    .whereExists(DSL.selectOne()
                            .from(successor)
                            .where(
                                    successor.SERVER.eq(DEFINITIONS.SERVER),
                                    successor.TABLE_NAME.eq(DEFINITIONS.TABLE_NAME),
                                    successor.ID.gt(DEFINITIONS.ID),
                                    successor.SEEN_AT.lt(cutoff)))
                    .execute();
        });
    }
}
