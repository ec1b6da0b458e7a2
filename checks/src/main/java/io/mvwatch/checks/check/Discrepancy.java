package io.mvwatch.checks.check;

import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.finding.FindingCode;

/**
 * A range in which a target is confirmed to differ, for a repair to start from.
 *
 * @param subject that of the finding which reports it
 * @param level 0 if it was compared with the view's own source, 1 with the table above that, and so on
 */
public record Discrepancy(FindingCode code, String subject, int level, Range range, Mismatch mismatch) {}
