package io.mvwatch.migrations.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.Field;
import io.mvwatch.migrations.files.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The new names that migrations give to tables and columns. */
public final class Renames {
    private final List<Statement.Move> tables = new ArrayList<>();
    private final SetMultimap<TableName, Map.Entry<String, String>> columns = LinkedHashMultimap.create();

    public Renames(List<Step> steps) {
        for (Step step : steps) {
            if (step.as(Statement.Rename.class)
                    .filter(rename -> !rename.exchange())
                    .isPresent()) {
                tables.addAll(step.moves());
            }
            for (Alteration command : step.alterations()) {
                if (command instanceof Alteration.OnColumn change
                        && change.change() instanceof Alteration.RenameColumn rename) {
                    columns.put(requireNonNull(step.subject()), Map.entry(change.name(), rename.to()));
                }
            }
        }
    }

    /** The table's names, from the one before the migrations on. */
    public List<TableName> from(TableName name) {
        return follow(name, tables, Statement.Move::from, Statement.Move::to);
    }

    /** The table's names, from the one after the migrations back. */
    public List<TableName> backFrom(TableName name) {
        return follow(name, Lists.reverse(tables), Statement.Move::to, Statement.Move::from);
    }

    /** The rows with each renamed column under both its names, so that they fit the table before and after. */
    public Block underBothNames(TableName table, Block rows) {
        Block result = rows;
        for (TableName name : Sets.union(Set.copyOf(from(table)), Set.copyOf(backFrom(table)))) {
            for (Map.Entry<String, String> pair : columns.get(name)) {
                result = copy(copy(result, pair.getKey(), pair.getValue()), pair.getValue(), pair.getKey());
            }
        }
        return result;
    }

    private static Block copy(Block rows, String from, String to) {
        int index = rows.indexOf(from);
        return index < 0 || rows.indexOf(to) >= 0
                ? rows
                : rows.with(new Field(to, rows.type(index)), rows.column(index));
    }

    private static List<TableName> follow(
            TableName name,
            List<Statement.Move> moves,
            Function<Statement.Move, TableName> from,
            Function<Statement.Move, TableName> to) {
        List<TableName> names = new ArrayList<>(List.of(name));
        for (Statement.Move move : moves) {
            if (from.apply(move).equals(Iterables.getLast(names))) {
                names.add(to.apply(move));
            }
        }
        return names;
    }
}
