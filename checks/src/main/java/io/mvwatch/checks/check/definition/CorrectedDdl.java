package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the statements that mend a definition, separated by semicolons. */
final class CorrectedDdl {
    private static final Set<String> SIMPLE = Set.of("sum", "min", "max", "any", "anyLast");

    private CorrectedDdl() {}

    static String recreate(MaterializedView view, Query query) {
        return "DROP VIEW " + view.name().sql() + ";\n" + createView(view.name(), view.target(), query);
    }

    /** A view for each branch of a UNION but the first, which the existing view keeps. */
    static String viewPerBranch(ViewContext context) {
        List<Select> branches = Queries.branches(context.query());
        List<Output> outputs = context.analysis().outputs();
        List<String> statements = new ArrayList<>();
        statements.add("ALTER TABLE " + context.view().name().sql() + " MODIFY QUERY " + Sql.print(branches.get(0)));
        for (int index = 1; index < branches.size(); index++) {
            Select branch = branches.get(index).toBuilder()
                    .with(Stream.concat(branches.get(0).with().stream(), branches.get(index).with().stream())
                            .distinct()
                            .toList())
                    .build();
            // UNION matches columns by position, and a view by name.
            List<Output> own =
                    ViewAnalysis.of(branch, context.lineage().schema()).outputs();
            List<Expression> renamed = IntStream.range(0, Math.min(own.size(), outputs.size()))
                    .<Expression>mapToObj(position -> new Expression.Aliased(
                            Expression.Identifier.of("branch", own.get(position).name()),
                            outputs.get(position).name()))
                    .toList();
            boolean sameNames = own.stream()
                    .map(Output::name)
                    .toList()
                    .equals(outputs.stream().map(Output::name).toList());
            statements.add(createView(
                    suffixed(context.view().name(), "_" + (index + 1)),
                    context.view().target(),
                    sameNames ? branch : Select.of(renamed, new Relation.Derived(branch, "branch"))));
        }
        return String.join(";\n", statements);
    }

    /** A copy of the target with more columns in its sorting key. */
    static Optional<String> withLongerKey(ViewContext context, List<String> columns) {
        EngineClause engine = context.target().engine();
        if (engine == null || context.view().hasInnerTable()) {
            return Optional.empty();
        }
        List<Expression> key = new ArrayList<>(engine.sortingKey());
        columns.forEach(column -> key.add(Expression.Identifier.of(column)));
        EngineClause unsorted = new EngineClause(
                engine.name(), engine.baseArguments(), engine.partitionBy(), null, null, null, List.of(), List.of());
        boolean nullable = context.target().columns().stream()
                .anyMatch(column -> column.typeName().contains("Nullable(")
                        && key.stream()
                                .anyMatch(part -> Expressions.freeNames(part).contains(column.name())));
        TableName table = context.target().name();
        return Optional.of("CREATE TABLE " + suffixed(table, "_v2").sql() + " AS " + table.sql() + " ENGINE = "
                + Sql.print(unsorted).replaceFirst("^ENGINE = ", "") + orderBy(key, nullable));
    }

    /** A new target and view that keep states; possible if each aggregated output is one call in the outermost SELECT. */
    static Optional<String> withStates(ViewContext context) {
        if (!(context.query() instanceof Select select) || select.groupBy() == null || select.having() != null) {
            return Optional.empty();
        }
        List<Expression> items = new ArrayList<>();
        List<String> keys = new ArrayList<>();
        for (Output output : context.analysis().outputs()) {
            Optional<Expression> value = output.isAggregated()
                    ? output.localAggregate().map(CorrectedDdl::state)
                    : Optional.of(output.local());
            if (value.isEmpty() || output.value().isVolatile()) {
                return Optional.empty();
            }
            items.add(
                    value.get() instanceof Expression.Identifier name
                                    && name.name().equals(output.name())
                            ? name
                            : new Expression.Aliased(value.get(), output.name()));
            if (!output.isAggregated()) {
                keys.add(output.name());
            }
        }
        List<String> oldKey = List.copyOf(context.target().mergeKeyColumns());
        keys.sort(Comparator.comparingInt(name -> oldKey.contains(name) ? oldKey.indexOf(name) : oldKey.size()));
        Select query = select.toBuilder().items(items).orderBy(List.of()).build();
        TableName table = suffixed(
                context.view().hasInnerTable()
                        ? context.view().name()
                        : context.target().name(),
                "_states");
        List<Expression> partition = context.target().partitionKey();
        boolean partitioned =
                !partition.isEmpty() && keys.containsAll(Expressions.freeNames(Expressions.tuple(partition)));
        boolean nullable = keys.stream()
                .anyMatch(
                        key -> context.typeOf(key).filter(DataType::isNullable).isPresent());
        return Optional.of("CREATE TABLE " + table.sql() + " ENGINE = "
                + (context.target().isReplicated() ? "Replicated" : "")
                + "AggregatingMergeTree"
                + (partitioned ? " PARTITION BY " + Sql.print(Expressions.tuple(partition)) : "")
                + orderBy(
                        keys.stream().<Expression>map(Expression.Identifier::of).toList(), nullable)
                + " EMPTY AS " + Sql.print(query) + ";\n"
                + createView(suffixed(context.view().name(), "_v2"), table, query));
    }

    static String alter(ViewContext context, String command) {
        return "ALTER TABLE " + context.target().name().sql() + " " + command;
    }

    private static Expression state(Expression.Call aggregate) {
        String name = aggregate.name();
        if (name.contains("State")) {
            return aggregate;
        }
        return aggregate.withName(name + (SIMPLE.contains(name) ? "SimpleState" : "State"));
    }

    private static String orderBy(List<Expression> key, boolean nullable) {
        return " ORDER BY " + Sql.print(Expressions.tuple(key)) + (nullable ? " SETTINGS allow_nullable_key = 1" : "");
    }

    private static String createView(TableName name, TableName target, Query query) {
        return "CREATE MATERIALIZED VIEW " + name.sql() + " TO " + target.sql() + " AS " + Sql.print(query);
    }

    private static TableName suffixed(TableName table, String suffix) {
        return new TableName(table.database(), table.name() + suffix);
    }
}
