package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.Computations;
import io.mvwatch.engine.storage.StoredTable;
import java.util.List;
import java.util.Optional;

/** What an insert would give, without writing anything. */
public record Preview(StatementContext context) {
    /** The rows as a table, or the table behind a view, would take them. */
    public Block asInserted(TableName table, Block rows) {
        return new Insertion(context, Optional::empty).into(table(table)).prepare(PartialBlock.of(rows));
    }

    /** The output of a view for one block that is inserted into its source. */
    public Block output(TableName name, Block rows) {
        if (!(context.namespace().get(name) instanceof MaterializedView view)
                || view.query().source().isEmpty()) {
            throw new ExecutionException("No insert triggers " + name);
        }
        TableName source = view.query().source().orElseThrow();
        Computations computations = new Computations(table(source).schema(), context.runner());
        return Trigger.run(
                        context.in(view.query().database()),
                        view.query(),
                        computations,
                        List.of(asInserted(source, rows)))
                .toBlock();
    }

    private StoredTable table(TableName name) {
        Entry entry = context.namespace().get(name);
        return entry instanceof MaterializedView view
                ? context.namespace().target(view)
                : Namespace.ownTable(entry)
                        .orElseThrow(() -> new ExecutionException("Nothing can be inserted into " + name));
    }
}
