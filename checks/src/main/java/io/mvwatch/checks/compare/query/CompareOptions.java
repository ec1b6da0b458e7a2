package io.mvwatch.checks.compare.query;

/**
 * How the measures of a plan are compared.
 *
 * @param tolerance the relative error allowed to floats
 * @param oneExpectedRow whether the feeds give at most one row for a key
 * @param checksums whether sets are told apart by a checksum where they have one, rather than by their union
 */
record CompareOptions(double tolerance, boolean oneExpectedRow, boolean checksums) {}
