package io.mvwatch.checks.audit;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.checks.check.Discrepancy;
import io.mvwatch.checks.compare.sampling.SliceCheckpoint;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What the audit of a target's data came to. It is also what the next audit goes on from, and can be stored as JSON.
 *
 * @param complete whether every slice is known as it is now, so that another audit at once would read nothing
 * @param tables a digest of the definitions and parts that it rests on; empty if they do not tell of every change
 * @param checkedAt when the tables were last looked at closely
 */
public record TargetVerdict(
        Target target,
        List<OfView> views,
        List<SliceCheckpoint> checkpoints,
        boolean complete,
        String tables,
        Instant checkedAt) {
    /**
     * A finding with the code and subject of a flaw in the definition takes that flaw's place.
     *
     * @param discrepancies the ranges behind its findings
     */
    public record OfView(
            String database,
            String name,
            Verification verification,
            List<Finding> findings,
            List<Discrepancy> discrepancies) {
        public OfView {
            discrepancies = List.copyOf(requireNonNullElse(discrepancies, List.of()));
        }

        public TableName view() {
            return new TableName(database, name);
        }

        public OfView withFindings(List<Finding> others) {
            return new OfView(database, name, verification, others, discrepancies);
        }

        public OfView withVerification(Verification other) {
            return new OfView(database, name, other, findings, discrepancies);
        }
    }

    /** A verdict of store format 1 has its findings, and nothing that counts as evidence today. */
    public TargetVerdict {
        checkpoints = List.copyOf(requireNonNullElse(checkpoints, List.of()));
        tables = requireNonNullElse(tables, "");
        checkedAt = requireNonNullElse(checkedAt, Instant.EPOCH);
    }

    public Optional<OfView> view(TableName name) {
        return views.stream().filter(view -> view.view().equals(name)).findFirst();
    }

    public TargetVerdict withViews(UnaryOperator<OfView> change) {
        return new TargetVerdict(target, views.stream().map(change).toList(), checkpoints, complete, tables, checkedAt);
    }
}
