package io.mvwatch.migrations.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.error.SyntaxException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.files.Step;
import io.mvwatch.migrations.run.DryRun;
import io.mvwatch.migrations.run.Problem;
import io.mvwatch.migrations.run.Script;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reports the statements that ClickHouse would refuse, the views that go, and those that depend on what did not run. */
record StatementCheck(Runs runs, Results results, Blame blame) {
    /** Gives what has no view to be reported under. */
    List<Omission> run() {
        List<Omission> leftOut = new ArrayList<>();
        for (Problem problem : runs.fresh.script().problems()) {
            Step step = requireNonNull(problem.step());
            if (problem.isRefusal()) {
                results.add(
                        owner(step),
                        Finding.of(
                                FindingCode.BROKEN_VIEW,
                                Severity.CRITICAL,
                                "statement " + step.location(),
                                (problem.error() instanceof SyntaxException
                                                ? "The statement cannot be read: "
                                                : "ClickHouse would refuse the statement: ")
                                        + problem.cause() + ".",
                                "Correct it. A migration stops there, with its earlier statements already applied."),
                        step.location());
            } else {
                leftOut.add(new Omission(Omission.Kind.CHECK, step.location().toString(), problem.cause()));
            }
        }
        runs.fresh.script().lostViews().forEach(view -> results.doubt(view.name(), view.problem()));
        runs.before.views().stream()
                .filter(this::isGone)
                .forEach(view -> blame.ofName(view.name()).ifPresent(step -> removed(view, step, leftOut)));
        return leftOut;
    }

    /** Marks each view whose tables, or the views above it, are not known in a run. */
    void doubtDependants(DryRun run) {
        SortedMap<TableName, String> declined = run.engine().declined();
        for (MaterializedView view : runs.after.views()) {
            Set<TableName> tables = new TreeSet<>(runs.after.neighbours(view));
            runs.after.lineage().dependsOn(view).forEach(above -> tables.addAll(runs.after.neighbours(above)));
            Stream<Problem> ofTables = tables.stream()
                    .flatMap(table -> run
                            .script()
                            .doubt(table)
                            .or(() -> Optional.ofNullable(declined.get(table))
                                    .map(feature -> new Problem(
                                            null, new UnsupportedException(feature + ", needed for " + table))))
                            .stream());
            Stream<Problem> ofWriters = run.script().lostViews().stream()
                    .filter(lost -> lost.target() != null && tables.contains(lost.target()))
                    .map(Script.LostView::problem);
            Stream.concat(ofTables, ofWriters).findFirst().ifPresent(problem -> results.doubt(view.name(), problem));
        }
    }

    /** The view that the statement is about, or the first that uses its table; else the table, or the file. */
    private TableName owner(Step step) {
        TableName subject = step.subject();
        if (subject == null
                || step.createsMaterializedView()
                || runs.after.view(subject).isPresent()) {
            return requireNonNullElse(
                    subject, TableName.unqualified(step.location().file()));
        }
        String message = runs.fresh.script().doubt(subject).map(Problem::cause).orElse("");
        return runs.after.views().stream()
                .filter(view -> runs.after.neighbours(view).contains(subject))
                .map(MaterializedView::name)
                .min(Comparator.comparing(name -> !message.contains(name + " ")))
                .orElse(subject);
    }

    private boolean isGone(MaterializedView view) {
        return runs.fresh.script().lostViews().stream()
                        .noneMatch(lost -> lost.name().equals(view.name()))
                && runs.renames.from(view.name()).stream()
                        .allMatch(name -> runs.after.view(name).isEmpty());
    }

    private void removed(MaterializedView view, Step step, List<Omission> leftOut) {
        TableName target = runs.before.target(view);
        if (step.as(Statement.Remove.class)
                .filter(remove -> remove.removal() == Statement.Removal.DETACH)
                .isPresent()) {
            results.add(
                    view.name(),
                    Finding.of(
                            FindingCode.BROKEN_VIEW,
                            Severity.CRITICAL,
                            "detached",
                            "The view is left detached, so nothing reaches " + target + ".",
                            "Attach it again, or drop it if it is retired."),
                    step.location());
            return;
        }
        boolean orphaned = runs.after.stored().containsKey(target)
                && runs.after.writers(target).isEmpty()
                && runs.fresh.script().lostViews().stream().noneMatch(lost -> target.equals(lost.target()));
        leftOut.add(new Omission(
                Omission.Kind.CHECK,
                view.name().toString(),
                step.location() + " drops it" + (orphaned ? ", and no view writes " + target + " any more" : "")));
        for (MaterializedView reader : orphaned ? runs.after.lineage().readers(target) : List.<MaterializedView>of()) {
            results.add(
                    reader.name(),
                    Finding.of(
                            FindingCode.BROKEN_VIEW,
                            Severity.WARNING,
                            "starved",
                            "No view writes its source " + target + " once " + view.name()
                                    + " is dropped, so it gets no more rows.",
                            "Drop this view too, or let it read the table that takes the place of " + target + "."),
                    step.location());
        }
    }
}
