package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import java.util.ArrayList;
import java.util.List;

/** Habits that are not wrong today but make a later fault likely. */
final class RiskyHabits implements DefinitionRule {
    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        List<DefinitionIssue> notes = new ArrayList<>();
        if (context.view().hasInnerTable()) {
            notes.add(
                    note(
                            FindingCode.SCHEMA_DRIFT,
                            "inner-table",
                            "The view keeps its rows in an inner table, which is dropped with the view.",
                            "Create the table yourself and name it after TO, so that the view can be changed without losing rows."));
        }
        if (context.selectsAsterisk()) {
            notes.add(note(
                    FindingCode.SCHEMA_DRIFT,
                    "asterisk",
                    "SELECT * is expanded each time the view runs, so the view changes whenever its source does.",
                    "List the columns."));
        }
        TableInfo source =
                context.view().refreshable() ? null : context.source().orElse(null);
        if (source != null && source.kind() == TableKind.DISTRIBUTED) {
            notes.add(note(
                    FindingCode.BROKEN_VIEW,
                    "distributed-source",
                    "Only inserts into " + source.name()
                            + " on this server trigger the view, not inserts into the tables behind it.",
                    "Put the view on the local table of each shard."));
        }
        if (source != null
                && source.isReplicated()
                && context.target().kind().hasParts()
                && !context.target().isReplicated()) {
            notes.add(note(
                    FindingCode.BROKEN_VIEW,
                    "unreplicated-target",
                    source.name() + " is replicated and " + context.targetName()
                            + " is not, so it holds only what was inserted on this replica.",
                    "With more than one replica, give the target a Replicated engine."));
        }
        return notes;
    }

    private static DefinitionIssue note(FindingCode code, String subject, String summary, String advice) {
        return DefinitionIssue.of(
                Finding.of(code, Severity.INFO, subject, summary, advice), DefinitionIssue.Damage.NONE);
    }
}
