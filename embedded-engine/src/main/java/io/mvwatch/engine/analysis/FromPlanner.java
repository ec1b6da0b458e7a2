package io.mvwatch.engine.analysis;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Flag;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.plan.PlannedQuery;
import io.mvwatch.engine.source.NumbersTable;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans FROM, and gives its columns to the scope. */
final class FromPlanner {
    private static final List<Field> DUMMY = List.of(new Field("dummy", Types.UINT8));
    private static final Table ONE_ROW = Table.of(DUMMY, List.of(new Block(DUMMY, List.of(LongColumn.of(0)), 1)));

    private final Resolver resolver;
    private final Analyzer analyzer;
    private final IdentityHashMap<Relation, Source> tables = new IdentityHashMap<>();
    private final IdentityHashMap<Relation, String> onlyJoins = new IdentityHashMap<>();

    FromPlanner(Resolver resolver) {
        this.resolver = resolver;
        this.analyzer = resolver.analyzer();
    }

    Plan plan(@Nullable Relation from) {
        Source source;
        if (from == null) {
            source = scan(ONE_ROW, List.of(), false);
        } else {
            planTables(from);
            source = source(from);
        }
        resolver.scope().setColumns(source.columns());
        return source.plan();
    }

    /** A name that two tables share is qualified in results, except on the left of a single join. */
    private void planTables(Relation from) {
        List<Relation> leaves = new ArrayList<>();
        collectLeaves(from, leaves);
        List<Source> sources = leaves.stream().map(this::leaf).toList();
        Map<String, Long> uses = sources.stream()
                .flatMap(source ->
                        source.columns().all().stream().map(VisibleColumn::name).distinct())
                .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        for (int i = 0; i < leaves.size(); i++) {
            boolean preferred = i == 0 && leaves.size() <= 2;
            tables.put(
                    leaves.get(i),
                    new Source(
                            sources.get(i).plan(),
                            sources.get(i)
                                    .columns()
                                    .map(column -> preferred || uses.getOrDefault(column.name(), 0L) < 2
                                            ? column
                                            : column.withQualifiedLabel())));
        }
    }

    private static void collectLeaves(Relation relation, List<Relation> leaves) {
        if (relation instanceof Relation.Join join) {
            collectLeaves(join.left(), leaves);
            collectLeaves(join.right(), leaves);
        } else if (relation instanceof Relation.ArrayJoin join) {
            collectLeaves(join.input(), leaves);
        } else {
            leaves.add(relation);
        }
    }

    private Source source(Relation relation) {
        if (relation instanceof Relation.Join join) {
            String only = onlyJoins.get(join.right());
            String strictness = join.strictness() == Relation.Strictness.UNSPECIFIED
                    ? "ALL"
                    : join.strictness().name();
            if (only != null && !only.equals(strictness + " " + join.kind())) {
                throw new ExecutionException("This table of the Join engine takes only " + only + " JOIN");
            }
            return new JoinPlanner(resolver, join, source(join.left()), source(join.right())).plan();
        } else if (relation instanceof Relation.ArrayJoin join) {
            return new ArrayJoinPlanner(resolver, source(join.input())).plan(join);
        }
        return Objects.requireNonNull(tables.get(relation));
    }

    private Source leaf(Relation relation) {
        if (relation instanceof Relation.Derived derived) {
            return derived(analyzer.plan(derived.query(), resolver.scope()), List.of(), qualifiers(derived.alias()));
        } else if (relation instanceof Relation.TableFunction function) {
            Optional<Query> view = new TableFunctions(resolver).query(function.call());
            return view.isPresent()
                    ? derived(analyzer.plan(view.get(), null), List.of(), qualifiers(function.alias()))
                    : scan(new TableFunctions(resolver).table(function.call()), qualifiers(function.alias()), false);
        }
        return table((Relation.Table) relation);
    }

    private Source table(Relation.Table table) {
        if (table.sample() != null) {
            throw new UnsupportedException("SAMPLE");
        }
        TableName name = table.name().orIn(analyzer.environment().database());
        List<List<String>> qualifiers = new ArrayList<>(qualifiers(table.alias()));
        qualifiers.addAll(List.of(List.of(name.name()), List.of(name.database(), name.name())));
        Optional<Scope.NamedQuery> named =
                table.name().isQualified() ? Optional.empty() : resolver.scope().query(name.name());
        if (named.isPresent()) {
            return derived(planNamed(named.get()), named.get().definition().columns(), qualifiers);
        }
        Table found = switch (name.toString()) {
            case "system.one" -> ONE_ROW;
            case "system.numbers", "system.numbers_mt" -> new NumbersTable(0, -1, 1);
            default -> analyzer.catalog().under(analyzer.environment().flags()).table(name);
        };
        found.onlyJoin().ifPresent(only -> onlyJoins.put(table, only));
        return scan(
                found,
                qualifiers,
                table.isFinal()
                        || (analyzer.environment().isOn(Flag.FINAL)
                                && !name.database().equals("system")
                                && found.takesFinal()));
    }

    private PlannedQuery planNamed(Scope.NamedQuery named) {
        if (named.definition().recursive()) {
            throw new UnsupportedException("WITH RECURSIVE");
        }
        named.scope().open().add(named.definition());
        try {
            return analyzer.plan(named.definition().query(), named.scope());
        } finally {
            named.scope().open().remove(named.definition());
        }
    }

    private static Source derived(PlannedQuery query, List<String> names, List<List<String>> qualifiers) {
        if (!names.isEmpty() && names.size() != query.outputs().size()) {
            throw new ExecutionException("WITH names " + names.size() + " columns for a query that has "
                    + query.outputs().size());
        }
        Map<Term, Term> values = new HashMap<>();
        List<VisibleColumn> columns = new ArrayList<>();
        for (Output output : query.outputs()) {
            String name = names.isEmpty() ? output.name() : names.get(columns.size());
            Term column = Term.input(name, output.term().type());
            values.put(column, output.term());
            columns.add(new VisibleColumn(name, column, qualifiers, name, VisibleColumn.Reach.ASTERISK));
        }
        return new Source(new Plan.Project(query.plan(), values), new VisibleColumns(columns));
    }

    private static Source scan(Table table, List<List<String>> qualifiers, boolean isFinal) {
        List<VisibleColumn> columns = table.columns().stream()
                .map(field -> new VisibleColumn(
                        field.name(),
                        Term.input(field.name(), field.type()),
                        qualifiers,
                        field.name(),
                        table.inAsterisk(field.name()) ? VisibleColumn.Reach.ASTERISK : VisibleColumn.Reach.NAME))
                .toList();
        return new Source(
                new Plan.Scan(table, columns.stream().map(VisibleColumn::term).collect(Collectors.toSet()), isFinal),
                new VisibleColumns(columns));
    }

    private static List<List<String>> qualifiers(@Nullable String alias) {
        return alias == null ? List.of() : List.of(List.of(alias));
    }
}
