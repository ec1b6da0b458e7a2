package io.mvwatch.checks.repair;

import java.util.List;

/**
 * How to mend a fault.
 *
 * @param statements empty where no repair is safe
 * @param advice what to know before running them, or why there are none
 */
public record Repair(List<String> statements, String advice) {}
