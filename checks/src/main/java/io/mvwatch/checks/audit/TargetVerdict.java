package io.mvwatch.checks.audit;

import io.mvwatch.checks.compare.sampling.SliceCheckpoint;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Optional;

/**
 * What the audit of a target's data came to. It is also the memory to hand to the next one, and can be stored as JSON.
 *
 * @param complete whether every slice is known as it is now, so that another audit at once would read nothing
 */
public record TargetVerdict(Target target, List<OfView> views, SliceCheckpoint memory, boolean complete) {
    /** A finding with the code and subject of a definition's flaw takes that flaw's place. */
    public record OfView(String database, String name, Verification verification, List<Finding> findings) {
        static OfView of(TableName view, Verification verification, List<Finding> findings) {
            return new OfView(view.database(), view.name(), verification, findings);
        }
    }

    Optional<OfView> view(TableName name) {
        return views.stream()
                .filter(view ->
                        view.database().equals(name.database()) && view.name().equals(name.name()))
                .findFirst();
    }
}
