package io.mvwatch.checks.finding;

/** Proof that a result depends on how rows were batched: the same rows as one insert and as two. */
public record Counterexample(
        TextTable firstInsert, TextTable secondInsert, TextTable asOneInsert, TextTable asTwoInserts) {}
