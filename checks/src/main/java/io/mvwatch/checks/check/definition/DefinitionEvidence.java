package io.mvwatch.checks.check.definition;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import java.time.Duration;

/** Tests warnings against the rows of a server before they are raised. One that the rows refute becomes a note. */
public final class DefinitionEvidence {
    private record Answer(long refuted) {}

    private final Connection connection;
    /** An agent checks the same definitions in every round. */
    private final Cache<Query, Boolean> answers =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();

    public DefinitionEvidence(Connection connection) {
        this.connection = connection;
    }

    public DefinitionIssue tested(DefinitionIssue issue) {
        Query refutation = issue.refutation();
        return refutation == null || !isRefuted(refutation)
                ? issue
                : issue.withFinding(issue.finding()
                        .withSeverity(Severity.INFO)
                        .withCause("The source's rows show no such case so far."));
    }

    private boolean isRefuted(Query refutation) {
        if (Boolean.TRUE.equals(answers.getIfPresent(refutation))) {
            return true;
        }
        try {
            boolean refuted =
                    connection.rows(Sql.print(refutation), Answer.class).get(0).refuted() == 1;
            // A table that is still empty refutes nothing yet, so only a refutation is kept.
            answers.put(refutation, refuted);
            return refuted;
        } catch (QueryFailure failure) {
            if (failure.kind() != QueryFailure.Kind.BAD_VALUE && failure.kind() != QueryFailure.Kind.INVALID_QUERY) {
                throw failure;
            }
            return false;
        }
    }
}
