package io.mvwatch.migrations.rows;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.files.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Tells a generator what the views below its table, and the new migrations, want of the rows. */
record Demands(RowGenerator generator, TableName table, List<Step> steps) {
    private static final int DEEPEST = 8;

    /** A view that is in both schemas also gets rows that pass its old and its new filter. */
    void ofViews(List<Lineage> schemas) {
        Map<TableName, List<Expression>> filters = new LinkedHashMap<>();
        schemas.forEach(lineage -> follow(lineage, table, Map.of(), List.of(), List.of(), filters, 0));
        filters.values().forEach(generator::aimAt);
    }

    /**
     * Goes down to the views of one table.
     *
     * @param columns those of {@code reached}, in terms of the generator's table
     * @param above the filters that rows pass on their way there
     * @param mutated the conditions of the mutations on that way, which should hit some rows of each view
     */
    private void follow(
            Lineage lineage,
            TableName reached,
            Map<String, Expression> columns,
            List<Expression> above,
            List<Expression> mutated,
            Map<TableName, List<Expression>> filters,
            int depth) {
        Set<TableName> names = lineage.withForwarders(Set.of(reached));
        List<Expression> mutations = Stream.concat(mutated.stream(), ofSteps(names, columns, above, lineage).stream())
                .toList();
        mutations.forEach(where -> generator.aimAt(with(above, where)));
        for (MaterializedView view : lineage.schema().views()) {
            if (view.query() == null
                    || view.source() == null
                    || !names.contains(lineage.storage(view.source()))
                    || depth > DEEPEST) {
                continue;
            }
            ViewAnalysis analysis = Subcolumns.analysis(view.query(), lineage);
            List<Expression> conditions = aimAt(analysis, columns, above);
            filters.computeIfAbsent(view.name(), unused -> new ArrayList<>()).addAll(conditions);
            Map<String, Expression> outputs = new HashMap<>();
            for (Output output : analysis.outputs()) {
                Expression value = Expressions.substitute(output.value().expression(), columns);
                outputs.put(output.name(), value);
                generator.expect(
                        value,
                        lineage.schema()
                                .table(view.target())
                                .flatMap(target -> target.column(output.name()))
                                .map(ColumnInfo::type)
                                .orElse(null));
            }
            follow(lineage, view.target(), outputs, conditions, mutations, filters, depth + 1);
        }
    }

    /** Aims at the backfills from a table and at the new types of its columns, and gives the conditions of its mutations. */
    private List<Expression> ofSteps(
            Set<TableName> names, Map<String, Expression> columns, List<Expression> above, Lineage lineage) {
        List<Expression> mutations = new ArrayList<>();
        for (Step step : steps) {
            step.backfill()
                    .filter(query -> Queries.source(query)
                            .filter(source -> names.contains(source.name()))
                            .isPresent())
                    .ifPresent(query -> aimAt(Subcolumns.analysis(query, lineage), columns, above));
            for (Alteration command : step.subject() != null && names.contains(step.subject())
                    ? step.alterations()
                    : List.<Alteration>of()) {
                Expression where = command instanceof Alteration.Delete delete
                        ? delete.where()
                        : command instanceof Alteration.Update update ? update.where() : null;
                if (where != null) {
                    mutations.add(Expressions.substitute(where, columns));
                } else if (command instanceof Alteration.OnColumn change
                        && change.change() instanceof Alteration.ModifyColumn modify
                        && modify.column().type() != null) {
                    generator.expect(
                            Expressions.substitute(Identifier.of(change.name()), columns),
                            ColumnInfo.of(
                                            change.name(),
                                            Sql.print(modify.column().type()))
                                    .type());
                }
            }
        }
        return mutations;
    }

    /** Aims at a query's filters and at the conditions in its outputs, and gives the filters. */
    private List<Expression> aimAt(ViewAnalysis analysis, Map<String, Expression> columns, List<Expression> above) {
        List<Expression> conditions = Stream.concat(
                        above.stream(),
                        analysis.filters().stream().map(filter -> Expressions.substitute(filter.expression(), columns)))
                .toList();
        generator.aimAt(conditions);
        for (Output output : analysis.outputs()) {
            for (Call call : Expressions.find(output.value().expression(), Call.class)) {
                if (!call.arguments().isEmpty()
                        && call.name().matches("if|multiIf|(?!nullIf)\\w+If(State|SimpleState)?")) {
                    Expression condition = call.arguments()
                            .get(
                                    call.name().matches("if|multiIf")
                                            ? 0
                                            : call.arguments().size() - 1);
                    generator.aimAt(with(conditions, Expressions.substitute(condition, columns)));
                }
            }
        }
        return conditions;
    }

    private static List<Expression> with(List<Expression> conditions, Expression more) {
        return Stream.concat(conditions.stream(), Stream.of(more)).toList();
    }
}
