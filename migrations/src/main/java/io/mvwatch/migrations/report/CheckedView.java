package io.mvwatch.migrations.report;

import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.migrations.files.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a check says of one view. A table or a file stands in for a view if ClickHouse would refuse a statement that concerns none.
 *
 * @param findings those of the report, in its order
 * @param location the last new statement that concerns the view
 * @param affected whether any does
 */
public record CheckedView(
        ViewReport report,
        List<LocatedFinding> findings,
        @Nullable Location location,
        boolean affected) {}
