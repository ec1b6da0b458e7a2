package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.analysis.Conversions;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The columns, as SQL, in which a target keeps the place of each row's message. */
record StoredOffsets(@Nullable String topic, String partition, String offset) {
    private record First(String mvwTopic, int mvwPartition, long mvwOffset) {}

    /** Empty unless a place belongs to this view's rows alone, and merges keep them. */
    static Optional<StoredOffsets> of(AuditPlan plan, KafkaTable table, int writers) {
        ViewAnalysis analysis = plan.inputs().get(0).analysis();
        TableInfo target = plan.target();
        Function<String, Optional<String>> column = virtual -> analysis.outputs().stream()
                .filter(output -> Conversions.strip(output.local()) instanceof Expression.Identifier name
                        && name.parts().get(name.parts().size() - 1).equals(virtual))
                .map(Output::name)
                .filter(name -> target.column(name).filter(ColumnInfo::isStored).isPresent()
                        && (!target.kind().merges() || target.mergeKeyColumns().contains(name)))
                .map(Quoting::identifier)
                .findFirst();
        String topic = column.apply("_topic").orElse(null);
        if (!analysis.isRowWise()
                || (topic == null
                        && (writers > 1
                                || table.topics().size() != 1
                                || table.topics().get(0).startsWith("^")))) {
            return Optional.empty();
        }
        return column.apply("_partition")
                .flatMap(partition ->
                        column.apply("_offset").map(offset -> new StoredOffsets(topic, partition, offset)));
    }

    /** The lowest stored offset of each partition that has any. What lies before it was dropped, or never consumed. */
    Map<TopicPartition, Long> firstOffsets(Connection connection, TableName target, List<Span> spans) {
        String onlyTopic = Quoting.string(spans.get(0).partition().topic());
        return connection
                .rows(
                        "SELECT toString(%s) AS mvw_topic, toInt32(%s) AS mvw_partition, toInt64(min(%s)) AS mvw_offset FROM %s GROUP BY mvw_topic, mvw_partition"
                                .formatted(topic == null ? onlyTopic : topic, partition, offset, target.sql()),
                        First.class)
                .stream()
                .collect(Collectors.toMap(
                        first -> new TopicPartition(first.mvwTopic(), first.mvwPartition()), First::mvwOffset));
    }

    /** Picks the rows of the messages that were decoded. */
    String condition(List<Span> spans, Messages messages) {
        return spans.stream()
                .map(span -> {
                    List<Long> unparsed = messages.unparsed(span.partition());
                    return "("
                            + (topic == null
                                    ? ""
                                    : topic + " = "
                                            + Quoting.string(span.partition().topic()) + " AND ") + partition + " = "
                            + span.partition().partition()
                            + " AND " + offset + " >= " + span.from() + " AND " + offset + " < " + span.to()
                            + (unparsed.isEmpty()
                                    ? ""
                                    : " AND " + offset + " NOT IN ("
                                            + unparsed.stream()
                                                    .map(Object::toString)
                                                    .collect(Collectors.joining(", ")) + ")")
                            + ")";
                })
                .collect(Collectors.joining(" OR "));
    }
}
