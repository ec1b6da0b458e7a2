package io.mvwatch.checks.check;

import io.mvwatch.checks.catalog.MaterializedView;

/** One way of examining a view. It reports what it found and what it established, and never decides a status. */
@FunctionalInterface
public interface Check {
    CheckResult run(MaterializedView view);
}
