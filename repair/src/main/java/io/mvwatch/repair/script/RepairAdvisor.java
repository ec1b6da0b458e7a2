package io.mvwatch.repair.script;

import static java.util.stream.Collectors.joining;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.NodeSnapshot;
import io.mvwatch.checks.audit.Target;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.audit.ViewOptions;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.Discrepancy;
import io.mvwatch.checks.clickhouse.Endpoint;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.CannotRepair;
import io.mvwatch.repair.plan.RepairPlan;
import io.mvwatch.repair.plan.RepairPlanner;
import io.mvwatch.repair.plan.Trust;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives final findings their repairs. It changes only their advice, and never throws. It is thread-safe. */
public final class RepairAdvisor {
    private static final Logger LOG = LoggerFactory.getLogger(RepairAdvisor.class);
    /** A lasting fault is planned again this often, since planning reads the tables below. */
    private static final Duration PLAN_LIFETIME = Duration.ofMinutes(10);

    private static final String BOTH_READINGS =
            "Either the target is wrong, or it is the only record of rows that the source has lost or changed since.";

    private record Advice(
            String text, List<String> statements, @Nullable String command) {}

    private record Asked(
            Target target, List<Discrepancy> discrepancies, List<FindingCode> findings, Trust trust, String about) {}

    private final Cache<Asked, Advice> recent = CacheBuilder.newBuilder()
            .expireAfterWrite(PLAN_LIFETIME)
            .maximumSize(1_000)
            .build();

    public TargetVerdict advise(ClusterSnapshot snapshot, TargetVerdict verdict) {
        return verdict.withViews(
                view -> view.discrepancies().isEmpty() ? view : view.withFindings(advised(snapshot, verdict, view)));
    }

    private List<Finding> advised(ClusterSnapshot snapshot, TargetVerdict verdict, TargetVerdict.OfView view) {
        AuditOptions options = snapshot.options();
        Set<FindingCode> ignored = options.perView().apply(view.view()).ignored();
        List<Discrepancy> all = view.discrepancies().stream()
                .filter(found -> !ignored.contains(found.code()))
                .toList();
        boolean trusted = verdict.views().stream()
                .allMatch(writer -> options.perView().apply(writer.view()).trustsSource());
        List<Finding> findings = new ArrayList<>();
        Finding carrier = null;
        for (Finding finding : view.findings()) {
            List<Discrepancy> own = all.stream()
                    .filter(found ->
                            found.code() == finding.code() && found.subject().equals(finding.subject()))
                    .toList();
            if (own.isEmpty()) {
                findings.add(finding);
            } else if (carrier != null) {
                findings.add(finding.withRepair(
                        "The repair under " + carrier.code().label() + " covers this too.",
                        List.of(),
                        carrier.repairCommand()));
            } else {
                // A script that replaces rows guards against any change since the audit, another script's too.
                Advice advice = advice(
                        snapshot, verdict, view.view(), finding, trusted ? all : own, trusted ? Trust.ALL : Trust.NONE);
                findings.add(finding.withRepair(advice.text(), advice.statements(), advice.command()));
                carrier = trusted && !advice.statements().isEmpty() ? findings.get(findings.size() - 1) : null;
            }
        }
        return findings;
    }

    private Advice advice(
            ClusterSnapshot snapshot,
            TargetVerdict verdict,
            TableName view,
            Finding finding,
            List<Discrepancy> wanted,
            Trust trust) {
        boolean missing = finding.code() == FindingCode.MISSING_ROWS || finding.code() == FindingCode.POPULATE_GAP;
        String opening = missing ? "" : BOTH_READINGS + " ";
        try {
            Asked asked = new Asked(
                    verdict.target(),
                    wanted,
                    verdict.views().stream()
                            .flatMap(each -> each.findings().stream())
                            .map(Finding::code)
                            .toList(),
                    trust,
                    view.sql()
                            + opening
                            + snapshot.node(verdict.target())
                                    .lineage()
                                    .schema()
                                    .view(view)
                                    .map(MaterializedView::definition));
            Advice advice = recent.getIfPresent(asked);
            if (advice == null) {
                advice = planned(snapshot, verdict, view, wanted, trust, opening);
                recent.put(asked, advice);
            }
            return advice;
        } catch (CannotRepair obstacle) {
            return new Advice(opening + "No repair is offered, since " + obstacle.reason() + ".", List.of(), null);
        } catch (RuntimeException | StackOverflowError failure) {
            String why = "mvwatch itself failed with " + failure.getClass().getSimpleName();
            if (failure instanceof QueryFailure refused) {
                why = refused.kind() == QueryFailure.Kind.BAD_VALUE
                        ? "a function refused a value"
                        : refused.getMessage();
            } else if (!(failure instanceof CancellationException)) {
                LOG.warn("The repair of {} could not be planned; please report this", view, failure);
            }
            return new Advice(opening + "No repair could be planned: " + why + ".", List.of(), null);
        }
    }

    private static Advice planned(
            ClusterSnapshot snapshot,
            TargetVerdict verdict,
            TableName view,
            List<Discrepancy> wanted,
            Trust trust,
            String opening) {
        NodeSnapshot node = snapshot.node(verdict.target());
        RepairPlanner planner = new RepairPlanner(snapshot, node, RepairPlanner.STEP_ROWS);
        RepairPlan plan = planner.plan(verdict, wanted, trust);
        List<String> sentences = new ArrayList<>();
        List<String> statements = List.of();
        if (!plan.isEmpty()) {
            RepairScript script = new RepairScript(
                    plan,
                    node.connection(),
                    node.lineage().schema().now(),
                    snapshot.options().settleTime());
            statements = script.statements();
            sentences.add(whatItDoes(plan, script, node.lineage()));
            List<String> kept = plan.tables().get(0).difference().keptColumns();
            if (!kept.isEmpty()) {
                sentences.add("It keeps the stored values of " + String.join(", ", kept)
                        + "; a key that was absent gets today's.");
            }
            if (snapshot.nodes().size() > 1) {
                sentences.add("Run it on " + node.name() + ".");
            }
        }
        if (plan.needsTrust()) {
            sentences.add((plan.isEmpty()
                            ? "No repair is offered, since stored rows would have to be replaced"
                            : "Some stored rows would have to be replaced")
                    + ": if the source is right, give --trust-source.");
        }
        sentences.addAll(plan.notes());
        if (sentences.isEmpty()) {
            sentences.add("No repair is offered, since the target may have been rid of these rows on purpose.");
        }
        return new Advice(
                opening + String.join(" ", sentences),
                statements,
                plan.isEmpty() ? null : command(snapshot, planner, verdict.target(), view, plan.replaces()));
    }

    private static String whatItDoes(RepairPlan plan, RepairScript script, Lineage lineage) {
        String below = plan.below().isEmpty()
                ? ""
                : ", here and in "
                        + plan.below().stream().map(lineage::displayName).collect(joining(", "));
        return plan.replaces()
                ? "The repair replaces the range with what the source gives" + below + ". What it removes is kept in "
                        + script.backups().get(0)
                        + (script.backups().size() > 1
                                ? " and " + (script.backups().size() - 1) + " more"
                                : "") + "."
                : "Remove the cause, then run the repair. It only adds what is missing" + below
                        + ", and inserts need no pause.";
    }

    /** Where a view has a {@code since}, only the configuration keeps the command from the history before it. */
    private static String command(
            ClusterSnapshot snapshot, RepairPlanner planner, Target target, TableName view, boolean replaces) {
        NodeSnapshot node = snapshot.node(target);
        boolean configured = Stream.concat(Stream.of(target.table()), planner.targetsBelow(target.table()).stream())
                .flatMap(table -> node.lineage().writers(table).stream())
                .map(writer -> snapshot.options().perView().apply(writer.name()))
                .anyMatch(own -> own.since() != null
                        || !own.ignored().isEmpty()
                        || own.tolerance() != ViewOptions.DEFAULT_TOLERANCE);
        Endpoint endpoint = node.connection().endpoint();
        return "mvwatch repair "
                + (configured
                        ? "--config mvwatch.yaml"
                        : "--url "
                                + forShell((endpoint.secure() ? "https://" : "http://") + endpoint + endpoint.path()))
                + " --view " + forShell(view.sql())
                + (replaces ? " --trust-source" : "");
    }

    private static String forShell(String word) {
        return word.matches("[\\w./:-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
