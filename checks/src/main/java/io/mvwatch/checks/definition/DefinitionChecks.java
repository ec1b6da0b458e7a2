package io.mvwatch.checks.definition;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Description;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.shape.QueryShape;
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
public final class DefinitionChecks {
    private static final List<DefinitionCheck> CHECKS = List.of(
            new SchemaDrift(),
            new LossyCasts(),
            new KeyMismatch(),
            new UnmergeableAggregate(),
            new BlockDependent(),
            new PartialRows(),
            new DuplicateView(),
            new ShrinkingHistory(),
            new StaleJoin(),
            new Notes());

    private final Lineage lineage;
    private final Describer describer;
    private final Map<TableName, QueryShape> shapes = new ConcurrentHashMap<>();
    private final Set<TableName> undescribed = ConcurrentHashMap.newKeySet();

    public DefinitionChecks(Lineage lineage, Describer describer) {
        this.lineage = lineage;
        this.describer = describer;
    }

    /** The flaws of one view, worst first. A broken view has only that flaw, since nothing else can matter yet. */
    public List<Suspicion> check(MaterializedView view) {
        if (view.definition().isEmpty()) {
            return List.of();
        }
        Optional<Finding> broken = new BrokenView(lineage, describer).check(view);
        if (broken.isPresent()) {
            return List.of(Suspicion.of(broken.get(), Suspicion.Damage.ANY));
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
        Subject subject = new Subject(view, query, outputs, lineage.local(target), lineage, this::shape);
        return CHECKS.stream()
                .flatMap(check -> check.check(subject).stream())
                .map(suspicion -> Witnesses.attach(subject, suspicion))
                .sorted(Comparator.comparing(suspicion -> suspicion.finding().severity()))
                .toList();
    }

    /** Whether a view was checked without knowing the types of its outputs. */
    public boolean wasUndescribed(MaterializedView view) {
        return undescribed.contains(view.name());
    }

    private QueryShape shape(MaterializedView view) {
        return shapes.computeIfAbsent(
                view.name(), unused -> QueryShape.of(Objects.requireNonNull(view.query()), lineage.schema()));
    }
}
