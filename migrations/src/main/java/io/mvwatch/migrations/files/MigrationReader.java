package io.mvwatch.migrations.files;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.StatementText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads folders and files of migrations. */
public final class MigrationReader {
    private static final Pattern ACCEPTS = Pattern.compile("(?im)--\\s*mvwatch:\\s*accept\\b([^:\\n]*)");

    private final Function<Path, String> texts;
    private final Placeholders placeholders;
    private final Consumer<String> warnings;
    private final String firstDatabase;
    private String database;

    /** {@code texts} reads a file, and {@code variables} fill its placeholders. */
    public MigrationReader(
            Function<Path, String> texts, Map<String, String> variables, String database, Consumer<String> warnings) {
        this.texts = texts;
        this.placeholders = new Placeholders(variables);
        this.warnings = warnings;
        this.firstDatabase = database;
        this.database = database;
    }

    /** The new migrations begin at the earliest of {@code from}; without any, all are new. Older files are read only if they are needed. */
    public Migrations read(List<Path> paths, List<String> from, boolean needsOlder) {
        List<MigrationFile> files = new MigrationFolders(warnings).find(paths);
        int first =
                from.stream().mapToInt(typed -> position(files, typed)).min().orElse(0);
        List<Migration> older = needsOlder ? read(files.subList(0, first)) : List.of();
        List<Migration> added = read(files.subList(first, files.size()));
        placeholders.requireAllFilled();
        if (older.isEmpty() && added.isEmpty()) {
            throw new MigrationException("Every file is a step down, so there is nothing to check.");
        }
        return new Migrations(
                older.stream().flatMap(migration -> migration.steps().stream()).toList(),
                added,
                !older.isEmpty(),
                firstDatabase);
    }

    private static int position(List<MigrationFile> files, String typed) {
        return IntStream.range(0, files.size())
                .filter(index -> files.get(index).isCalled(typed))
                .findFirst()
                .orElseThrow(
                        () -> new MigrationException("--from " + typed + " is not among the migrations, which go from "
                                + files.get(0).path() + " to "
                                + files.get(files.size() - 1).path() + "."));
    }

    private List<Migration> read(List<MigrationFile> files) {
        return files.stream()
                .filter(file -> file.role() != MigrationFile.Role.DOWN)
                .map(this::read)
                .toList();
    }

    private Migration read(MigrationFile source) {
        String file = source.path().normalize().toString();
        String whole = texts.apply(source.path());
        List<Step> steps = new ArrayList<>();
        for (StatementText text : Sql.split(placeholders.fill(file, UpHalf.of(whole)))) {
            Step step = Step.of(file, text, database);
            database = step.as(Statement.Use.class).map(Statement.Use::database).orElse(database);
            steps.add(step);
        }
        return new Migration(file, steps, accepted(file, whole));
    }

    private static Set<FindingCode> accepted(String file, String text) {
        return ACCEPTS.matcher(text)
                .results()
                .flatMap(match -> Stream.of(match.group(1).strip().split("[\\s,]+", -1)))
                .map(
                        label -> Labelled.parse(FindingCode.class, label.toLowerCase(Locale.ROOT))
                                .orElseThrow(
                                        () -> new MigrationException(
                                                file + " accepts '" + label
                                                        + "', which is not the code of a finding: write it as in -- mvwatch: accept missing-rows: the reason.")))
                .collect(toSet());
    }
}
