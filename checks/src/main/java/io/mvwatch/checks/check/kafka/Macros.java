package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.finding.FindingCode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The server's macros, which the settings of a Kafka table may use. */
final class Macros {
    static final String QUERY = "SELECT macro, substitution FROM system.macros";

    record Macro(String macro, String substitution) {}

    private Macros() {}

    static Map<String, String> read(SystemTables tables) {
        return byName(
                tables.read("macros", QUERY, Macro.class, FindingCode.KAFKA_LAG).orElse(List.of()));
    }

    static Map<String, String> byName(List<Macro> macros) {
        return macros.stream().collect(Collectors.toMap(Macro::macro, Macro::substitution));
    }
}
