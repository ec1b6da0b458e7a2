package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The settings of a Kafka table, as far as its DDL gives them: a named collection hides them. */
record KafkaTable(TableInfo info, Map<String, String> settings) {
    private static final List<String> POSITIONAL =
            List.of("kafka_broker_list", "kafka_topic_list", "kafka_group_name", "kafka_format");

    static boolean isKafka(TableInfo table) {
        return table.engineName().equals("Kafka");
    }

    static KafkaTable of(TableInfo table) {
        Map<String, String> settings = new HashMap<>();
        EngineClause engine = table.engine();
        if (engine != null) {
            for (int index = 0; index < engine.arguments().size(); index++) {
                Expression argument = engine.arguments().get(index);
                if (argument instanceof Expression.Call pair && pair.name().equals("equals")) {
                    settings.put(
                            text(pair.arguments().get(0)), text(pair.arguments().get(1)));
                } else if (index < POSITIONAL.size() && (index > 0 || argument instanceof Literal)) {
                    settings.put(POSITIONAL.get(index), text(argument));
                }
            }
            engine.settings().forEach(setting -> settings.put(setting.name(), text(setting.value())));
        }
        return new KafkaTable(table, settings);
    }

    /** ClickHouse expands macros in the brokers, topics and group. */
    KafkaTable withMacros(Map<String, String> macros) {
        Map<String, String> all = new HashMap<>(macros);
        all.putAll(Map.of("database", name().database(), "table", name().name()));
        Map<String, String> expanded = new HashMap<>(settings);
        all.forEach((macro, value) -> expanded.replaceAll((setting, text) -> text.replace("{" + macro + "}", value)));
        return new KafkaTable(info, expanded);
    }

    boolean hasMacros() {
        return POSITIONAL.stream().anyMatch(name -> setting(name).contains("{"));
    }

    TableName name() {
        return info.name();
    }

    List<String> brokers() {
        return list("kafka_broker_list");
    }

    List<String> topics() {
        return list("kafka_topic_list");
    }

    String group() {
        return setting("kafka_group_name");
    }

    /** Such a table shares out partitions and keeps offsets in Keeper, not in a consumer group. */
    boolean usesKeeper() {
        return !setting("kafka_keeper_path").isEmpty();
    }

    /** Empty if the DDL does not give it. */
    String setting(String name) {
        return settings.getOrDefault(name, "");
    }

    private List<String> list(String name) {
        return Arrays.stream(setting(name).split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static String text(Expression value) {
        return value instanceof Literal.Text text
                ? text.value()
                : value instanceof Expression.Identifier name ? name.name() : Sql.print(value);
    }
}
