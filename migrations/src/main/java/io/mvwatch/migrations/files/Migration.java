package io.mvwatch.migrations.files;

import io.mvwatch.checks.finding.FindingCode;
import java.util.List;
import java.util.Set;

/**
 * The step up of one file.
 *
 * @param accepted the findings that a comment in the file accepts
 */
public record Migration(String file, List<Step> steps, Set<FindingCode> accepted) {}
