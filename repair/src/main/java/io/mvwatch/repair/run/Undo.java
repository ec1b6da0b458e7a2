package io.mvwatch.repair.run;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.mvwatch.checks.catalog.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Takes back the steps of a view's last repair that replaced rows, the latest first. */
record Undo(Session session, Schema schema, RepairRequest request, Consumer<String> out) {
    /** Returns whether none is left. */
    boolean run() {
        List<Journal.Entry> swapped = session.journal().lastRepairOf(request.view()).stream()
                .filter(entry -> entry.state() == Journal.State.SWAPPED)
                .toList();
        Set<String> undone = swapped.stream().map(Journal.Entry::undoes).collect(toSet());
        List<Journal.Entry> steps = Lists.reverse(swapped.stream()
                .filter(entry -> entry.undoes().isEmpty() && !undone.contains(entry.backup()))
                .toList());
        if (steps.isEmpty()) {
            out.accept(
                    swapped.isEmpty()
                            ? "There is nothing to undo: no repair of " + request.view()
                                    + " has replaced rows. Rows that a repair added stay."
                            : "The last repair of " + request.view() + " is undone already.");
            return true;
        }
        List<String> present = session.workTables("backup_");
        for (Journal.Entry step : steps) {
            if (!present.contains(step.backup()) || schema.table(step.target()).isEmpty()) {
                throw new RepairStopped("Nothing was undone, since "
                        + (present.contains(step.backup()) ? step.target() : step.backupTable())
                        + " no longer exists.");
            }
        }
        for (Journal.Entry step : steps) {
            Optional<String> obstacle =
                    new BackupRows(session, schema.table(step.target()).orElseThrow()).undo(step, request.patience());
            if (obstacle.isPresent()) {
                out.accept("The rows of " + step.backupTable() + " were not put back into " + step.target() + ", since "
                        + obstacle.get() + ". Earlier steps of the repair were left too.");
                return false;
            }
            out.accept("Put the rows of " + step.backupTable() + " back into " + step.target() + ".");
        }
        return true;
    }
}
