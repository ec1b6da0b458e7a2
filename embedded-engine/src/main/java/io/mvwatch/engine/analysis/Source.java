package io.mvwatch.engine.analysis;

import io.mvwatch.engine.plan.Plan;

/** A planned part of FROM, and the columns that it brings. */
record Source(Plan plan, VisibleColumns columns) {}
