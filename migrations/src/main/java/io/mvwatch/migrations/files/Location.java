package io.mvwatch.migrations.files;

/** Where a statement begins. Lines count from 1; a server's definition has the line 0, and a description for its file. */
public record Location(String file, int line) {
    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
