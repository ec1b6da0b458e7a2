package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.plan.PlannedQuery;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Supertypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans UNION: columns match by position, and take the first branch's names. */
record UnionPlanner(
        Analyzer analyzer,
        Query.SetOperation operation,
        @Nullable Scope parent) {
    PlannedQuery plan() {
        Query.Operator operator = operation.operator();
        if (operator == Query.Operator.UNION) {
            throw new ExecutionException("UNION needs ALL or DISTINCT");
        }
        if (operator != Query.Operator.UNION_ALL && operator != Query.Operator.UNION_DISTINCT) {
            throw new UnsupportedException(operator.name().replace('_', ' '));
        }
        // The settings after the last branch may count for all.
        Queries.branches(operation).forEach(branch -> branch.settings().forEach(QuerySettings::check));
        Select first = Queries.branches(operation).get(0);
        Scope shared = Scope.of(
                Select.of(List.of(), null).toBuilder().with(first.with()).build(), parent);
        List<PlannedQuery> branches = new ArrayList<>();
        for (Query operand : operation.operands()) {
            branches.add(analyzer.plan(operand, branches.isEmpty() ? parent : shared));
        }
        List<Output> outputs = outputs(branches);
        List<Term> columns = outputs.stream().map(Output::term).toList();
        Plan union = new Plan.Union(
                branches.stream().map(branch -> convert(branch, columns)).toList());
        return new PlannedQuery(
                operator == Query.Operator.UNION_ALL ? union : Plan.LimitBy.distinct(union, columns), outputs);
    }

    private static List<Output> outputs(List<PlannedQuery> branches) {
        List<Output> first = branches.get(0).outputs();
        if (branches.stream().anyMatch(branch -> branch.outputs().size() != first.size())) {
            throw new ExecutionException("The branches of a UNION have different numbers of columns");
        }
        return IntStream.range(0, first.size())
                .mapToObj(index -> {
                    List<DataType> types = branches.stream()
                            .map(branch -> branch.outputs().get(index).term().type())
                            .toList();
                    DataType type = Supertypes.find(types)
                            .orElseThrow(() ->
                                    new UnsupportedException("a UNION of the types " + types + ", which is a Variant"));
                    return new Output(
                            first.get(index).name(), Term.input(first.get(index).name(), type));
                })
                .toList();
    }

    private Plan convert(PlannedQuery branch, List<Term> columns) {
        Map<Term, Term> values = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            values.put(
                    columns.get(i),
                    analyzer.terms()
                            .cast(branch.outputs().get(i).term(), columns.get(i).type()));
        }
        return new Plan.Project(branch.plan(), values);
    }
}
