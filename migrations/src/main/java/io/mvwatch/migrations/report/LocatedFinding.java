package io.mvwatch.migrations.report;

import io.mvwatch.checks.finding.Finding;
import io.mvwatch.migrations.files.Location;
import org.jspecify.annotations.Nullable;

/** A finding, and the statement that brings it about. */
public record LocatedFinding(Finding finding, @Nullable Location location) {}
