package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.DdlScope;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.OrderItem;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.sql.TtlRule;
import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the statements that fix a definition, separated by semicolons. */
final class CorrectedDdl {
    private static final Set<String> SIMPLE = Set.of("sum", "min", "max", "any", "anyLast");

    private static final Pattern SECURITY = Pattern.compile("(?s)((?:DEFINER = .+? )?SQL SECURITY \\w+ )AS ");

    private CorrectedDdl() {}

    static String recreate(Lineage lineage, MaterializedView view, Query query) {
        return "DROP VIEW " + new DdlScope(lineage).on(view.name()) + ";\n"
                + createView(lineage, view, "", view.target(), query);
    }

    /** A Replicated database detaches only permanently. */
    static String reattach(Lineage lineage, MaterializedView view) {
        return "DETACH TABLE " + view.name().sql()
                + (new DdlScope(lineage).isReplicatedByDatabase(view.name()) ? " PERMANENTLY" : "") + ";\nATTACH TABLE "
                + view.name().sql();
    }

    /** A view for each branch of a UNION but the first, which the existing view keeps. */
    static String viewPerBranch(ViewContext context) {
        List<Select> branches = Queries.branches(context.query());
        List<Output> outputs = context.analysis().outputs();
        List<String> statements = new ArrayList<>();
        statements.add("ALTER TABLE " + context.scope().on(context.view().name()) + " MODIFY QUERY "
                + Sql.print(branches.get(0)));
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
                    context.lineage(),
                    context.view(),
                    "_" + (index + 1),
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

        boolean nullable = context.target().columns().stream()
                .anyMatch(column -> column.typeName().contains("Nullable(")
                        && key.stream()
                                .anyMatch(part -> Expressions.freeNames(part).contains(column.name())));
        TableName table = context.target().name();
        EngineClause longer = new EngineClause(
                engine.name(),
                arguments(context, engine, "_v2", engine.baseArguments()),
                engine.partitionBy(),
                engine.primaryKey(),
                Stream.concat(
                                engine.orderBy() == null
                                        ? engine.sortingKey().stream().map(OrderItem::ascending)
                                        : engine.orderBy().stream(),
                                columns.stream().map(Expression.Identifier::of).map(OrderItem::ascending))
                        .toList(),
                engine.sampleBy(),
                engine.ttl(),
                settings(engine, nullable));
        return Optional.of("CREATE TABLE " + context.scope().on(suffixed(table, "_v2"), table) + " AS " + table.sql()
                + " ENGINE = " + Sql.print(longer));
    }

    /** A new target and view that keep states; possible if each aggregated output is one call in the outermost SELECT. */
    static Optional<String> withStates(ViewContext context) {
        EngineClause engine = context.target().engine();
        if (engine == null
                || !(context.query() instanceof Select select)
                || select.groupBy() == null
                || select.having() != null) {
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
        // A TTL that rolls rows up, or reads a column that becomes a state, has no equal in the new table.
        List<TtlRule> ttl = engine.ttl().stream()
                .filter(rule -> !(rule.action() instanceof TtlRule.GroupBy)
                        && keys.containsAll(Expressions.freeNames(rule.expiry()))
                        && (rule.where() == null || keys.containsAll(Expressions.freeNames(rule.where()))))
                .toList();
        EngineClause states = new EngineClause(
                engine.name().replace(engine.baseName(), "") + "AggregatingMergeTree",
                arguments(context, engine, "_states", List.of()),
                partitioned ? engine.partitionBy() : null,
                null,
                keys.stream()
                        .map(Expression.Identifier::of)
                        .map(OrderItem::ascending)
                        .toList(),
                null,
                ttl,
                settings(engine, nullable));
        return Optional.of("CREATE TABLE "
                + context.scope().on(table, context.target().name()) + " ENGINE = " + Sql.print(states) + " EMPTY AS "
                + Sql.print(query) + ";\n" + createView(context.lineage(), context.view(), "_v2", table, query));
    }

    static String alter(ViewContext context, String command) {
        return "ALTER TABLE " + context.scope().on(context.target().name()) + " " + command;
    }

    private static Expression state(Expression.Call aggregate) {
        String name = aggregate.name();
        if (name.contains("State")) {
            return aggregate;
        }
        return aggregate.withName(name + (SIMPLE.contains(name) ? "SimpleState" : "State"));
    }

    /** A replicated table needs a Keeper path of its own, which one with {uuid} or {table} in it gives by itself. */
    private static List<Expression> arguments(
            ViewContext context, EngineClause old, String suffix, List<Expression> columns) {
        if (old.arguments().size() == old.baseArguments().size()
                || context.scope().isReplicatedByDatabase(context.target().name())) {
            return columns;
        }
        String path = ((Literal.Text) old.arguments().get(0)).value();
        String own = path.contains("{uuid}") || path.contains("{table}") ? path : path.replaceFirst("/*$", suffix);
        return Stream.concat(Stream.of(Literal.of(own), old.arguments().get(1)), columns.stream())
                .toList();
    }

    private static List<Setting> settings(EngineClause old, boolean nullableKey) {
        return nullableKey && old.setting("allow_nullable_key").isEmpty()
                ? Stream.concat(old.settings().stream(), Stream.of(new Setting("allow_nullable_key", Literal.of(1))))
                        .toList()
                : old.settings();
    }

    /** A view beside {@code like}, with its definer. */
    private static String createView(
            Lineage lineage, MaterializedView like, String suffix, TableName target, Query query) {
        Matcher security = SECURITY.matcher(like.definition());
        return "CREATE MATERIALIZED VIEW " + new DdlScope(lineage).on(suffixed(like.name(), suffix), like.name())
                + " TO " + target.sql() + " " + (security.find() ? security.group(1) : "") + "AS " + Sql.print(query);
    }

    private static TableName suffixed(TableName table, String suffix) {
        return new TableName(table.database(), table.name() + suffix);
    }
}
