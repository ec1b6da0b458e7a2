package io.mvwatch.checks.catalog;

import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.clickhouse.UnpinnedSetting;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.view.KafkaColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the server with DESCRIBE, once for each state of a view and the tables that it reads. */
public final class ServerDescriber implements Describer {

    private record Described(String name, String type) {}

    private record Known(List<String> definitions, Description description) {}

    private final Connection connection;
    private final Map<TableName, Known> known = new ConcurrentHashMap<>();

    public ServerDescriber(Connection connection) {
        this.connection = connection;
    }

    @Override
    public Description describe(MaterializedView view, Lineage lineage) {
        Optional<UnpinnedSetting> unpinned = SettingEffects.on(view, lineage, connection.unpinnedSettings());
        if (unpinned.isPresent()) {
            return new Description.Unknown(ReasonCode.ACCESS, unpinned.get().explanation());
        }
        List<String> definitions = Stream.concat(
                        lineage.source(view).stream(),
                        lineage.lookups(view).stream().flatMap(name -> lineage.schema().table(name).stream()))
                .map(TableInfo::definition)
                .collect(Collectors.toCollection(ArrayList::new));
        definitions.add(view.queryText());
        Known earlier = known.get(view.name());
        if (earlier != null && earlier.definitions().equals(definitions)) {
            return earlier.description();
        }
        Description description =
                StoredOutputs.stillHold(view, lineage) ? new Description.Outputs(view.columns()) : ask(view, lineage);
        if (description instanceof Description.Outputs) {
            known.put(view.name(), new Known(definitions, description));
        }
        return description;
    }

    @Override
    public boolean confirmsAbsence(TableName table) {
        try {
            connection.rows("DESCRIBE TABLE " + table.sql(), Described.class);
            return false;
        } catch (QueryFailure failure) {
            return failure.kind() == QueryFailure.Kind.UNKNOWN_TABLE;
        }
    }

    private Description ask(MaterializedView view, Lineage lineage) {
        TableInfo source = lineage.source(view).orElse(null);
        boolean fromQueue = source != null && source.kind() == TableKind.QUEUE;
        Query query = view.query();
        if (query == null) {
            return new Description.Unknown(
                    ReasonCode.UNSUPPORTED,
                    "mvwatch cannot parse its query, so neither its definition nor its data was checked");
        }
        if (ViewQueries.holdsMaskedSecret(query, view.name().database(), lineage)) {
            return new Description.Unknown(
                    ReasonCode.NOT_REPEATABLE, "its query holds a secret, which ClickHouse shows as '[HIDDEN]'");
        }

        if (source != null && fromQueue) {
            query = ViewQueries.reading(query, source.name(), standIn(source, view));
        }
        Optional<String> refusal = ViewQueries.whyNotRun(query, view.name().database(), lineage);
        return refusal.isPresent()
                ? new Description.Unknown(ReasonCode.NOT_REPEATABLE, refusal.get())
                : ask(Sql.print(ViewQueries.withoutNeedlessSettings(query)), !fromQueue);
    }

    /** A stand-in for a queue may lack one of its virtual columns, so then an error proves nothing. */
    private Description ask(String query, boolean errorsCount) {
        try {
            return new Description.Outputs(connection.rows("DESCRIBE (" + query + ")", Described.class).stream()
                    .map(column -> ColumnInfo.of(column.name(), column.type()))
                    .toList());
        } catch (QueryFailure failure) {
            return errorsCount && failure.kind() == QueryFailure.Kind.INVALID_QUERY
                    ? new Description.Invalid(failure.getMessage())
                    : new Description.Unknown(
                            switch (failure.kind()) {
                                case DENIED -> ReasonCode.ACCESS;
                                case INVALID_QUERY, UNKNOWN_TABLE -> ReasonCode.UNSUPPORTED;
                                default -> ReasonCode.ERROR;
                            },
                            failure.getMessage());
        }
    }

    private static Query standIn(TableInfo queue, MaterializedView view) {
        return Select.of(
                Stream.concat(
                                queue.columns().stream(),
                                KafkaColumns.FIELDS.stream()
                                        .map(field -> ColumnInfo.of(
                                                field.name(), field.type().toString()))
                                        .filter(column ->
                                                view.queryText().matches("(?s).*\\b" + column.name() + "\\b.*")))
                        .<Expression>map(column -> new Aliased(
                                Call.of(
                                        "materialize",
                                        Call.of("defaultValueOfTypeName", Literal.of(column.typeName()))),
                                column.name()))
                        .toList(),
                null);
    }
}
