package io.mvwatch.engine.plan;

import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.Field;
import java.util.List;

/** A plan, and the result columns that are computed from what it provides. */
public record PlannedQuery(Plan plan, List<Output> outputs) {
    public List<Term> terms() {
        return outputs.stream().map(Output::term).toList();
    }

    public List<Field> fields() {
        return outputs.stream()
                .map(output -> new Field(output.name(), output.term().type()))
                .toList();
    }
}
