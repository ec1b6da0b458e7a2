package io.mvwatch.engine.sql;

/** {@code name = value}, in SETTINGS, SET, UPDATE or INTERPOLATE. */
public record Setting(String name, Expression value) {}
