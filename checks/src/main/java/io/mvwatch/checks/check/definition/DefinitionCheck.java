package io.mvwatch.checks.check.definition;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Description;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.Check;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs every rule on the definitions of one schema. Thread-safe; make a new one for each schema. */
public final class DefinitionCheck implements Check {
    private static final Logger LOG = LoggerFactory.getLogger(DefinitionCheck.class);
    private static final List<DefinitionRule> RULES = List.of(
            new SchemaDrift(),
            new LossyCasts(),
            new KeyMismatch(),
            new UnmergeableAggregate(),
            new TtlRollup(),
            new BlockDependent(),
            new PartialRows(),
            new DuplicateView(),
            new ShrinkingHistory(),
            new StaleJoin(),
            new RiskyHabits());

    private record Checked(List<DefinitionIssue> issues, Assurance assurance) {}

    private final Lineage lineage;
    private final Describer describer;
    private final Map<TableName, ViewAnalysis> analyses = new ConcurrentHashMap<>();
    private final Map<TableName, Checked> checked = new ConcurrentHashMap<>();

    public DefinitionCheck(Lineage lineage, Describer describer) {
        this.lineage = lineage;
        this.describer = describer;
    }

    /** A flaw that the source's rows may refute is only a note here; {@link DefinitionEvidence} decides it. */
    @Override
    public CheckResult run(MaterializedView view) {
        Checked result = checked(view);
        return new CheckResult(
                result.issues().stream()
                        .map(issue -> issue.refutation() == null
                                ? issue.finding()
                                : issue.finding().withSeverity(Severity.INFO))
                        .toList(),
                result.assurance());
    }

    /** The flaws of one view, worst first. A broken view has only that flaw, since nothing else can matter yet. */
    public List<DefinitionIssue> issues(MaterializedView view) {
        return checked(view).issues();
    }

    private Checked checked(MaterializedView view) {
        Checked known = checked.get(view.name());
        if (known == null) {
            known = guarded(view);
            checked.put(view.name(), known);
        }
        return known;
    }

    /** One odd definition must not end the audit of all others. */
    private Checked guarded(MaterializedView view) {
        try {
            return check(view);
        } catch (RuntimeException bug) {
            LOG.warn("The definition checks of {} failed; please report this", view.name(), bug);
            return unchecked(ReasonCode.ERROR, "mvwatch failed while checking its definition; the log has the error");
        }
    }

    private Checked check(MaterializedView view) {
        if (view.definition().isEmpty()) {
            return unchecked(
                    ReasonCode.ACCESS, "the server does not show its definition, which takes the SHOW COLUMNS grant");
        }
        Query query = view.query();
        if (query == null && !view.detached()) {
            return unchecked(
                    ReasonCode.UNSUPPORTED,
                    "mvwatch cannot parse its query, so neither its definition nor its data was checked");
        }
        Optional<Finding> broken = new BrokenView(lineage, describer).check(view);
        if (broken.isPresent()) {
            return new Checked(
                    List.of(DefinitionIssue.of(broken.get(), DefinitionIssue.Damage.ANY)),
                    Assurance.DEFINITION_CHECKED);
        }
        Description description = describer.describe(view, lineage);
        if (description instanceof Description.Invalid invalid) {
            return new Checked(List.of(SchemaDrift.doesNotCompile(view, invalid)), Assurance.DEFINITION_CHECKED);
        }
        TableInfo target = lineage.schema().table(view.target()).orElse(null);
        if (query == null || target == null) {
            return unchecked(ReasonCode.ACCESS, "its target " + view.target() + " is hidden from this user");
        }
        ViewContext context = new ViewContext(
                view,
                query,
                description instanceof Description.Outputs known ? known.columns() : List.of(),
                lineage.local(target),
                lineage,
                this::analysis);
        List<DefinitionIssue> issues = RULES.stream()
                .flatMap(rule -> rule.check(context).stream())
                .map(issue -> CounterexampleSearch.attach(context, issue))
                .sorted(Comparator.comparing(issue -> issue.finding().severity()))
                .toList();
        // The types of a refresh's outputs matter less: a refresh that they do not fit fails, and says so.
        return new Checked(
                issues,
                description instanceof Description.Unknown unknown
                                && !(view.refreshable() && unknown.code() != ReasonCode.ERROR)
                        ? Assurance.Inconclusive.of(
                                unknown.code(), "its definition was not fully checked: " + unknown.reason())
                        : Assurance.DEFINITION_CHECKED);
    }

    private static Checked unchecked(ReasonCode code, String why) {
        return new Checked(List.of(), Assurance.Inconclusive.of(code, why));
    }

    private ViewAnalysis analysis(MaterializedView view) {
        return analyses.computeIfAbsent(
                view.name(), unused -> ViewAnalysis.of(requireNonNull(view.query()), lineage.schema()));
    }
}
