package io.mvwatch.migrations.check;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.audit.Pipelines;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Coverage;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.StatusPolicy;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.files.Location;
import io.mvwatch.migrations.files.Migration;
import io.mvwatch.migrations.files.Migrations;
import io.mvwatch.migrations.files.Step;
import io.mvwatch.migrations.report.CheckReport;
import io.mvwatch.migrations.report.CheckedView;
import io.mvwatch.migrations.report.LocatedFinding;
import io.mvwatch.migrations.run.DryRun;
import io.mvwatch.migrations.run.Problem;
import io.mvwatch.migrations.run.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Checks what new migrations would do to the materialized views. It contacts nothing. */
public final class MigrationCheck {
    private final Runs runs;
    private final Blame blame;
    private final Results results;
    private final StatementCheck statements;
    private final NewFlaws flaws;
    private final Set<TableName> touched;

    private MigrationCheck(Migrations migrations, CheckOptions options) {
        runs = new Runs(migrations, options);
        blame = new Blame(runs.steps, runs.before, runs.after);
        results = new Results(migrations, blame);
        statements = new StatementCheck(runs, results, blame);
        flaws = new NewFlaws(runs, results);
        touched = runs.after.views().stream()
                .filter(blame::touches)
                .map(MaterializedView::name)
                .collect(toSet());
    }

    public static CheckReport run(Migrations migrations, CheckOptions options) {
        Instant start = options.clock().instant();
        MigrationCheck check = new MigrationCheck(migrations, options);
        List<Omission> leftOut = check.statements.run();
        check.statements.doubtDependants(check.runs.fresh);
        check.check(options);
        return new CheckReport(
                migrations.added().stream().map(Migration::file).toList(),
                start,
                Duration.between(start, options.clock().instant()),
                check.views(),
                leftOut);
    }

    private void check(CheckOptions options) {

        if (runs.migrations.hasHistory() && !touched.isEmpty()) {
            checkHistory(runs.migrated(), options.insertsPaused());
        }
        NewRowsCheck newRows = new NewRowsCheck(runs, results, flaws);
        newRows.insert();
        statements.doubtDependants(runs.fresh);
        for (MaterializedView view : runs.after.views()) {
            flaws.run(view);
            newRows.requireRows(view);
            runs.predecessor(view)
                    .filter(old -> !Objects.equals(old.query(), view.query())
                            && !flaws.isBroken(view)
                            && runs.old.views().failure(old.name()).isEmpty())
                    .ifPresent(old -> guarded(
                            List.of(view),
                            new OutputChange(
                                    runs,
                                    results,
                                    old,
                                    view,
                                    blame.ofName(view.name())
                                            .map(Step::location)
                                            .orElse(null))::run));
        }
        targets(false).forEach(target -> guarded(target.writers(), () -> newRows.compare(target)));
    }

    private void checkHistory(DryRun migrated, boolean insertsPaused) {
        statements.doubtDependants(migrated);
        runs.fresh.watchAnew();
        runs.fresh.feed(runs.history(), runs.after);
        List<HistoryCheck> sound = new ArrayList<>();
        for (Target target : targets(true)) {
            Optional<Problem> failure = target.writers().stream()
                    .flatMap(view -> migrated
                            .views()
                            .failure(view.name())
                            .or(() -> runs.predecessor(view)
                                    .flatMap(old -> runs.old.views().failure(old.name())))
                            .stream())
                    .findFirst();
            failure.ifPresent(problem -> target.writers().forEach(view -> results.doubt(view.name(), problem)));
            if (target.writers().stream().anyMatch(MaterializedView::refreshable)) {
                guarded(target.writers(), new HistoryCheck(runs, results, migrated, target)::runForRefreshes);
            } else if (failure.isEmpty()) {
                guarded(target.writers(), () -> {
                    HistoryCheck check = new HistoryCheck(runs, results, migrated, target);
                    check.run();
                    if (!results.has(target.writers().get(0).name(), finding -> finding.severity() != Severity.INFO)) {
                        sound.add(check);
                    }
                });
            }
        }
        if (!insertsPaused) {
            guarded(
                    sound.stream()
                            .flatMap(check -> check.target().writers().stream())
                            .toList(),
                    () -> new LiveInsertCheck(runs, results).run(migrated, sound));
        }
    }

    /** The targets whose rows can be compared, each after those above it. */
    private List<Target> targets(boolean onlyTouched) {
        return runs.after.views().stream()
                .filter(view -> !onlyTouched || touched.contains(view.name()))
                .sorted(Comparator.comparingInt(
                        view -> runs.after.lineage().upstream(view).size()))
                .map(runs.after::target)
                .distinct()
                .flatMap(name -> Target.of(name, runs.after).stream())
                .filter(this::isComparable)
                .toList();
    }

    /** One view that did not run leaves the rows of all that share its target unknown. */
    private boolean isComparable(Target target) {
        Optional<MaterializedView> unknown = target.writers().stream()
                .filter(view -> flaws.isBroken(view)
                        || results.doubt(view.name())
                                .filter(doubt -> doubt.code() != ReasonCode.NO_ROWS)
                                .isPresent())
                .findFirst();
        for (MaterializedView view : target.writers()) {
            if (target.isSampled()) {
                results.doubt(
                        view.name(),
                        ReasonCode.NOT_REPEATABLE,
                        "chance decides which rows reach its target",
                        "Choose the rows by a hash of their key.");
            }
            unknown.filter(other -> !other.equals(view))
                    .ifPresent(other -> results.doubt(
                            view.name(),
                            ReasonCode.UNSUPPORTED,
                            "it shares its target with " + other.name() + ", which did not run",
                            "See to that view first."));
        }
        return unknown.isEmpty() && !target.isSampled();
    }

    /** What the engine cannot compare for some views stops nothing else. */
    private void guarded(List<MaterializedView> views, Runnable check) {
        try {
            check.run();
        } catch (ExecutionException | UnsupportedException error) {
            views.forEach(view -> results.doubt(view.name(), new Problem(null, error)));
        }
    }

    private List<CheckedView> views() {
        SortedSet<TableName> names = new TreeSet<>(results.withFindings());
        runs.after.views().forEach(view -> names.add(view.name()));
        runs.fresh.script().lostViews().forEach(view -> names.add(view.name()));
        return names.stream()
                .map(this::report)
                .sorted(Comparator.comparing(CheckedView::report, ViewReport.WORST_FIRST))
                .toList();
    }

    private CheckedView report(TableName name) {
        Optional<MaterializedView> view = runs.after.view(name);
        List<LocatedFinding> findings = results.findings(name);
        Coverage coverage =
                new Coverage(Method.REPLAY, 1, 1, runs.fresh.views().inputRows(name), null, List.of(), List.of());
        Assurance assurance = results.doubt(name)
                .<Assurance>map(doubt -> doubt)
                .orElse(
                        view.isPresent()
                                ? new Assurance.Verified(coverage)
                                : Assurance.Inconclusive.of(ReasonCode.DEFINITION, "no rows could be run through it")
                                        .withNextStep("Check again once the finding is dealt with."));
        Pipeline pipeline = view.map(new Pipelines(runs.after.lineage())::of)
                .orElse(new Pipeline(
                        ViewKind.INCREMENTAL, List.of(), List.of(), List.of(), null, null, "", null, List.of()));
        List<String> failingAbove = view.stream()
                .flatMap(own -> runs.after.lineage().upstream(own).stream())
                .map(MaterializedView::name)
                .filter(above -> results.has(above, finding -> finding.severity() == Severity.CRITICAL))
                .map(TableName::toString)
                .toList();
        Optional<Location> location = view.isPresent()
                ? blame.of(view.get(), FindingCode.BROKEN_VIEW)
                : blame.ofNames(runs.fresh.script().lostViews().stream()
                                .filter(lost -> lost.name().equals(name))
                                .findFirst()
                                .map(Script.LostView::neighbours)
                                .orElse(Set.of(name)))
                        .map(Step::location);
        return new CheckedView(
                new ViewReport(
                        name.database(),
                        name.name(),
                        pipeline,
                        StatusPolicy.verification(List.of(assurance)).withLeftOut(results.leftOut(name)),
                        findings.stream().map(LocatedFinding::finding).toList(),
                        failingAbove,
                        null,
                        null),
                findings,
                location.orElse(null),
                touched.contains(name) || !findings.isEmpty() || (view.isEmpty() && location.isPresent()));
    }
}
