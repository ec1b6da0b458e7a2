package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Description;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs every definition check on the views of one schema. Thread-safe; make a new one for each schema. */
public final class DefinitionCheck {
    private static final List<DefinitionRule> CHECKS = List.of(
            new SchemaDrift(),
            new LossyCasts(),
            new KeyMismatch(),
            new UnmergeableAggregate(),
            new BlockDependent(),
            new PartialRows(),
            new DuplicateView(),
            new ShrinkingHistory(),
            new StaleJoin(),
            new RiskyHabits());

    private final Lineage lineage;
    private final Describer describer;
    private final Map<TableName, ViewAnalysis> analyses = new ConcurrentHashMap<>();
    private final Set<TableName> undescribed = ConcurrentHashMap.newKeySet();

    public DefinitionCheck(Lineage lineage, Describer describer) {
        this.lineage = lineage;
        this.describer = describer;
    }

    /** The flaws of one view, worst first. A broken view has only that flaw, since nothing else can matter yet. */
    public List<DefinitionIssue> check(MaterializedView view) {
        if (view.definition().isEmpty()) {
            return List.of();
        }
        Optional<Finding> broken = new BrokenView(lineage, describer).check(view);
        if (broken.isPresent()) {
            return List.of(DefinitionIssue.of(broken.get(), DefinitionIssue.Damage.ANY));
        }
        Description description = describer.describe(view, lineage);
        if (description instanceof Description.Invalid invalid) {
            return List.of(SchemaDrift.doesNotCompile(view, invalid));
        }
        if (description instanceof Description.Unknown) {
            undescribed.add(view.name());
        }
        TableInfo target = lineage.schema().table(view.target()).orElse(null);
        Query query = view.query();
        if (query == null || target == null) {
            return List.of();
        }
        List<ColumnInfo> outputs = description instanceof Description.Outputs known ? known.columns() : List.of();
        ViewContext context = new ViewContext(view, query, outputs, lineage.local(target), lineage, this::analysis);
        return CHECKS.stream()
                .flatMap(check -> check.check(context).stream())
                .map(issue -> CounterexampleSearch.attach(context, issue))
                .sorted(Comparator.comparing(issue -> issue.finding().severity()))
                .toList();
    }

    /** Whether a view was checked without knowing the types of its outputs. */
    public boolean wasUndescribed(MaterializedView view) {
        return undescribed.contains(view.name());
    }

    private ViewAnalysis analysis(MaterializedView view) {
        return analyses.computeIfAbsent(
                view.name(), unused -> ViewAnalysis.of(Objects.requireNonNull(view.query()), lineage.schema()));
    }
}
