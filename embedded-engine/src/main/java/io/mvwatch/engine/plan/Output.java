package io.mvwatch.engine.plan;

import io.mvwatch.engine.term.Term;

/** A column of a result. */
public record Output(String name, Term term) {}
