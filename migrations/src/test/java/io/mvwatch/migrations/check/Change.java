package io.mvwatch.migrations.check;

import com.google.common.io.Resources;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.migrations.files.MigrationReader;
import io.mvwatch.migrations.files.Migrations;
import io.mvwatch.migrations.report.CheckReport;
import io.mvwatch.migrations.report.CheckedView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** New migrations on top of a schema, and what a check should say of them. A file under {@code changes} holds the schema, then its changes. */
record Change(String title, String schema, List<String> files, List<String> expected, List<String> notes) {
    static List<Change> in(String resource) {
        try {
            String[] parts = Resources.toString(
                            Resources.getResource("changes/" + resource + ".sql"), StandardCharsets.UTF_8)
                    .split("(?m)^-- change: ", -1);
            return Stream.of(parts)
                    .skip(1)
                    .map(part -> part.split("\n", 2))
                    .map(part -> new Change(
                            part[0],
                            parts[0],
                            List.of(part[1].replaceAll("(?m)^-- (expect|note): .*\n", "")
                                    .split("-- next file\n", -1)),
                            labelled("expect", part[1]),
                            labelled("note", part[1])))
                    .toList();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** Writes the schema as {@code 0.sql}, and the new migrations from {@code 1.sql} on. */
    Migrations read(Path folder) throws IOException {
        Files.writeString(folder.resolve("0.sql"), schema);
        for (int index = 0; index < files.size(); index++) {
            Files.writeString(folder.resolve((index + 1) + ".sql"), files.get(index));
        }
        return new MigrationReader(Change::text, Map.of(), "default", warning -> {})
                .read(List.of(folder), List.of("1.sql"), true);
    }

    /** Such as {@code daily_mv critical missing-rows at 1:2}, for file 1 and line 2. */
    static List<String> alarms(CheckReport report) {
        List<String> alarms = new ArrayList<>();
        for (CheckedView view : report.views()) {
            String name = view.report().qualifiedName().replace("default.", "");
            view.findings().stream()
                    .filter(located -> located.finding().severity() != Severity.INFO)
                    .forEach(located ->
                            alarms.add(name + " " + located.finding().severity().label() + " "
                                    + located.finding().code().label() + " at "
                                    + String.valueOf(located.location()).replaceAll(".*/|\\.sql", "")));
            if (view.report().status() == Status.UNVERIFIED) {
                alarms.add(name + " unverified");
            }
        }
        return alarms;
    }

    @Override
    public String toString() {
        return title;
    }

    private static List<String> labelled(String label, String text) {
        return Pattern.compile("(?m)^-- " + label + ": (.*)")
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
