package io.mvwatch.migrations.files;

/** Where a statement begins. Lines count from 1. */
public record Location(String file, int line) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
