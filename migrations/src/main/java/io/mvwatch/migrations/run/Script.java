package io.mvwatch.migrations.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.engine.Engine;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.statement.TableSummary;
import io.mvwatch.migrations.files.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the statements of migrations on an engine, and goes on after one that fails. */
public final class Script {
    /** A materialized view that the engine has given up. */
    public record LostView(
            TableName name,
            @Nullable TableName source,
            @Nullable TableName target,
            Problem problem) {
        public Set<TableName> neighbours() {
            return Stream.of(name, source, target).filter(Objects::nonNull).collect(toSet());
        }
    }

    private final Engine engine;
    private final List<Problem> problems = new ArrayList<>();
    private final Map<TableName, Problem> doubts = new HashMap<>();
    private final Map<TableName, LostView> lostViews = new TreeMap<>();
    /** A SET that cannot be followed leaves the rows of its file's later inserts unknown. */
    private @Nullable Problem setting;

    Script(Engine engine, String database) {
        this.engine = engine;
        createDatabase(database);
        engine.execute(new Statement.Use(database));
        // Made-up rows must not expire, or their loss would be blamed on a migration.
        engine.execute("SET materialize_ttl_after_modify = 0");
    }

    /** The new statements that did not run. */
    public List<Problem> problems() {
        return problems;
    }

    /** Why a table's definition or rows are not known. */
    public Optional<Problem> doubt(TableName table) {
        return Optional.ofNullable(doubts.get(table));
    }

    public Collection<LostView> lostViews() {
        return lostViews.values();
    }

    void doubt(TableName table, Problem problem) {
        doubts.putIfAbsent(table, problem);
    }

    /** An older statement has run on the server, whatever the engine makes of it. */
    void run(Step step, boolean isNew) {
        if (step.text().matches("(?is)\\(*(SELECT|WITH|SHOW|DESC|EXPLAIN|EXISTS).*")
                || (step.subject() != null && step.subject().database().equals("system"))) {
            return;
        }

        try {
            prepare(step);
            if (setting != null
                    && step.backfill().isPresent()
                    && requireNonNull(setting.step())
                            .location()
                            .file()
                            .equals(step.location().file())) {
                doubt(requireNonNull(step.subject()), setting);
            }
            execute(step);
            followNames(step);
        } catch (EngineException error) {
            giveUp(new Problem(step, explained(error, step)), step, isNew);
        }
    }

    /** What became of a table that the engine has given up is not known, so no statement about it is sure to be refused. */
    private EngineException explained(EngineException error, Step step) {
        TableName subject = step.subject();
        String feature = subject == null || !(error instanceof ExecutionException)
                ? null
                : subject.name().startsWith(".inner")
                        ? "naming an inner table"
                        : engine.declined().get(subject);
        return feature == null ? error : new UnsupportedException(feature);
    }

    private void prepare(Step step) {
        // A migration tool is given a database that exists.
        Stream.concat(
                        step.changes().stream().map(TableName::database),
                        step.as(Statement.Use.class).map(Statement.Use::database).stream())
                .forEach(this::createDatabase);
        if (step.as(Statement.Optimize.class).isPresent()) {
            engine.execute(new Statement.SystemCommand(Statement.SystemAction.STOP_TTL_MERGES, null));
        }
    }

    private void execute(Step step) {
        if (step.parsed() == null) {
            throw requireNonNull(step.unreadable());
        }
        Optional<Statement.CreateDatabase> database = step.as(Statement.CreateDatabase.class);
        if (database.isPresent()) {
            createDatabase(database.get().name());
        } else if (!step.alterations().equals(List.of(new Alteration.MaterializeTtl()))) {
            engine.execute(step.parsed(), result -> {});
        }
    }

    private void createDatabase(String name) {
        engine.execute(new Statement.CreateDatabase(name, Statement.IfExists.SKIP));
    }

    private void followNames(Step step) {
        boolean replaces = step.as(Statement.Definition.class)
                .filter(create -> create.ifExists() == Statement.IfExists.REPLACE)
                .isPresent();
        if (replaces
                || step.as(Statement.Remove.class)
                        .filter(remove -> remove.removal() != Statement.Removal.DETACH)
                        .isPresent()) {
            doubts.keySet().removeAll(step.changes());
            lostViews.keySet().removeAll(step.changes());
        }
        for (Statement.Move move : step.moves()) {
            // After EXCHANGE either name may hold the rows that are in doubt.
            Optional.ofNullable(doubts.getOrDefault(move.from(), doubts.get(move.to())))
                    .ifPresent(problem -> step.changes().forEach(name -> doubt(name, problem)));
            Optional.ofNullable(lostViews.remove(move.from()))
                    .ifPresent(view -> lostViews.put(
                            move.to(), new LostView(move.to(), view.source(), view.target(), view.problem())));
        }
        step.copies()
                .forEach(origin ->
                        doubt(origin).ifPresent(problem -> step.changes().forEach(name -> doubt(name, problem))));
    }

    private void giveUp(Problem problem, Step step, boolean isNew) {
        if (isNew) {
            problems.add(problem);
        }
        TableName subject = step.subject();
        if (step.as(Statement.ChangeSettings.class).isPresent()) {
            setting = problem;
        }
        step.as(Statement.CreateFunction.class)
                .map(Statement.CreateFunction::name)
                .ifPresent(function -> engine.tables().stream()
                        .filter(table -> Sql.print(table.definition()).contains(function + "("))
                        .forEach(table -> doubt(table.name(), problem)));
        if (subject == null
                || (!isNew
                        && (step.changesOnlyRows()
                                || step.as(Statement.Remove.class).isPresent()))) {
            return;
        }
        Optional<Statement.Definition> present = engine.tables().stream()
                .filter(table -> table.name().equals(subject))
                .map(TableSummary::definition)
                .findFirst();
        step.changes()
                .forEach(name ->
                        doubt(new TableName(name.database(), name.name().replaceFirst("^\\.inner\\.", "")), problem));
        if (step.changesOnlyRows() || (isNew && problem.isRefusal() && present.isPresent())) {
            return;
        }
        Optional<Statement.CreateMaterializedView> view = step.as(Statement.CreateMaterializedView.class)
                .or(() -> present.filter(Statement.CreateMaterializedView.class::isInstance)
                        .map(Statement.CreateMaterializedView.class::cast));
        if (view.isPresent() || step.createsMaterializedView()) {
            lostViews.put(
                    subject,
                    new LostView(
                            subject,
                            view.flatMap(create -> Queries.source(create.query()))
                                    .map(table -> table.name().orIn(step.database()))
                                    .orElse(null),
                            view.map(Statement.CreateMaterializedView::to)
                                    .map(to -> to.orIn(step.database()))
                                    .orElse(null),
                            problem));
        }
        engine.decline(
                subject,
                problem.error() instanceof UnsupportedException unsupported
                        ? unsupported.feature().replaceFirst(", needed for .*", "")
                        : "the statement at " + step.location());
    }
}
