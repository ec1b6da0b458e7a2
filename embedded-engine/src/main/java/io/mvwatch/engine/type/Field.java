package io.mvwatch.engine.type;

/** A column's name and type. */
public record Field(String name, DataType type) {}
