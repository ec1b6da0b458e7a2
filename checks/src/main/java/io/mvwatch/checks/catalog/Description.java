package io.mvwatch.checks.catalog;

import io.mvwatch.checks.finding.ReasonCode;
import java.util.List;

/** What a view's query returns with the tables as they are now. */
public sealed interface Description {
    record Outputs(List<ColumnInfo> columns) implements Description {}

    /** The query does not compile. */
    record Invalid(String error) implements Description {}

    /** It could not be found out. */
    record Unknown(ReasonCode code, String reason) implements Description {}
}
