package io.mvwatch.migrations.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.format.DataFile;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.migrations.files.Step;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The inserts for one schema: into each table that views read and no view writes. */
public final class Feed {
    /** Rows share hours and days, and some are recent enough for a filter on the last minutes. */
    private static final List<Duration> AGES = List.of(
            Duration.ofSeconds(20),
            Duration.ofSeconds(25),
            Duration.ofHours(26),
            Duration.ofHours(26).plusSeconds(5),
            Duration.ofHours(27),
            Duration.ofHours(50));

    private final Map<TableName, TableSchema> tables = new LinkedHashMap<>();
    private final Map<TableName, RowGenerator> generators = new HashMap<>();
    private final Set<TableName> lookups = new TreeSet<>();
    private final ListMultimap<TableName, PartialBlock> supplied = ArrayListMultimap.create();
    private final Clock clock;

    /**
     * The feed for the tables of one schema.
     *
     * @param schemas that one first, then the other whose views the rows should suit too
     * @param stored the definitions of its tables
     */
    public Feed(
            List<Lineage> schemas,
            Map<TableName, TableSchema> stored,
            List<Step> steps,
            List<SuppliedRows> files,
            Clock clock) {
        this.clock = clock;
        Lineage own = schemas.get(0);
        Set<TableName> sources = new TreeSet<>();
        for (Lineage lineage : schemas) {
            for (MaterializedView view : lineage.schema().views()) {
                Optional.ofNullable(view.source()).ifPresent(sources::add);
                lookups.addAll(lineage.lookups(view));
            }
        }
        steps.forEach(step -> sources.addAll(step.copies()));
        // An insert into a Distributed or Buffer table reaches the views of the table behind it too.
        Set<TableName> reached = sources.stream()
                .filter(name -> own.forwardsTo(name).isPresent())
                .map(own::local)
                .collect(toSet());
        Set<TableName> roots = new LinkedHashSet<>();
        lookups.forEach(name -> roots.addAll(behind(name, own)));
        lookups.clear();
        lookups.addAll(roots);
        sources.forEach(name -> (own.forwardsTo(name).isPresent() ? Set.of(name) : behind(name, own)).forEach(root -> {
            lookups.remove(root);
            roots.add(root);
        }));
        for (TableName name : roots) {
            TableSchema schema = stored.get(name);
            if (schema != null
                    && !reached.contains(name)
                    && own.writers(name).isEmpty()
                    && own.schema().view(name).isEmpty()
                    && schema.engine() != TableEngine.EXTERNAL) {
                add(name, schema, files);
                new Demands(requireNonNull(generators.get(name)), name, steps).ofViews(schemas);
            }
        }
    }

    public Set<TableName> tables() {
        return tables.keySet();
    }

    public boolean isSupplied(TableName table) {
        return supplied.containsKey(table);
    }

    /** Whether a file of rows is meant for one of the tables. */
    public boolean takes(SuppliedRows file) {
        return tables.keySet().stream().anyMatch(file::isFor);
    }

    /** Two inserts for each source, of the last three days, after one for each table in which views look values up. */
    public List<Batch> past() {
        List<Instant> times = AGES.stream().map(clock.instant()::minus).toList();
        List<Batch> batches = new ArrayList<>();
        for (TableName table : tables.keySet()) {
            List<PartialBlock> blocks = isSupplied(table)
                    ? supplied.get(table)
                    : IntStream.range(0, lookups.contains(table) ? 1 : 2)
                            .mapToObj(batch -> generate(table, batch, times))
                            .toList();
            blocks.forEach(block -> batches.add(new Batch(table, block)));
        }
        return batches;
    }

    /** One more insert for each wanted source, of rows that arrive once the migrations have begun. */
    public List<Batch> later(int number, Predicate<TableName> wanted) {
        List<Instant> times = List.of(
                clock.instant().plusSeconds(1L + number), clock.instant().plusSeconds(2L + number));
        return tables.keySet().stream()
                .filter(table -> !lookups.contains(table) && wanted.test(table))
                .map(table -> new Batch(
                        table,
                        isSupplied(table)
                                ? supplied.get(table)
                                        .get(number % supplied.get(table).size())
                                : generate(table, 2 + number, times)))
                .toList();
    }

    private void add(TableName name, TableSchema schema, List<SuppliedRows> files) {
        tables.put(name, schema);
        generators.put(name, new RowGenerator(schema));
        for (SuppliedRows file : files.stream().filter(each -> each.isFor(name)).toList()) {
            try {
                supplied.put(
                        name,
                        new DataFile(
                                        file.file(),
                                        file.content(),
                                        schema.columns().stream()
                                                .filter(TableColumn::isInsertable)
                                                .toList())
                                .read(clock.getZone()));
            } catch (EngineException unreadable) {
                throw unreadable.in(file.file());
            }
        }
    }

    private PartialBlock generate(TableName table, int batch, List<Instant> times) {
        return requireNonNull(generators.get(table)).batch(batch, times, lookups.contains(table), clock.getZone());
    }

    /** The tables that store the rows of a name. */
    private static Set<TableName> behind(TableName name, Lineage lineage) {
        return Streams.stream(Traverser.forGraph(lineage::behind).breadthFirst(name))
                .filter(table -> lineage.behind(table).isEmpty()
                        && !lineage.schema().engineName(table).orElse("").matches("Dictionary|Merge"))
                .collect(toCollection(TreeSet::new));
    }
}
