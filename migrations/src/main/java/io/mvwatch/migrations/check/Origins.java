package io.mvwatch.migrations.check;

import com.google.common.collect.Lists;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.files.Step;
import io.mvwatch.migrations.rows.Cutoffs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Where the rows of a table come from after the new migrations, apart from its views.
 *
 * @param tables those whose rows were renamed, exchanged or copied into it, itself included
 * @param backfills the statements that copied them
 */
record Origins(Set<TableName> tables, List<Step> backfills) {
    static Origins of(Target target, List<Step> steps) {
        Set<TableName> tables = new LinkedHashSet<>(List.of(target.name()));
        Set<TableName> holders = new HashSet<>(target.schema().lineage().withForwarders(tables));
        target.writers().forEach(view -> holders.add(view.name()));
        List<Step> backfills = new ArrayList<>();
        for (Step step : Lists.reverse(steps)) {
            if (!Collections.disjoint(step.changes(), holders)) {
                for (Statement.Move move : Lists.reverse(step.moves())) {
                    if (holders.contains(move.from()) || holders.contains(move.to())) {
                        holders.addAll(List.of(move.from(), move.to()));
                    }
                }
                if (!step.copies().isEmpty() || step.backfill().isPresent()) {
                    backfills.add(step);
                    tables.addAll(step.copies());
                    // A staging table passes on what was put into it.
                    step.copies().stream()
                            .filter(copied ->
                                    !target.schema().above(target.name()).contains(copied))
                            .forEach(holders::add);
                }
            }
        }
        return new Origins(tables, backfills);
    }

    boolean isPartial() {
        return backfills.stream()
                .anyMatch(step -> step.backfill().map(Cutoffs::limitsTime).orElse(true));
    }
}
