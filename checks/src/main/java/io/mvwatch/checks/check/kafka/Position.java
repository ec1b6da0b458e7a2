package io.mvwatch.checks.check.kafka;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.ArrayList;
import java.util.List;

/** Where a consumer group stands in one partition: the next offset that it will read, and the partition's end. */
record Position(String topic, int partition, long offset, long end) {
    private static final JsonMapper JSON = new JsonMapper();

    long lag() {
        return Math.max(0, end - offset);
    }

    String label() {
        return topic + "/" + partition;
    }

    /** From librdkafka's statistics, which give -1 for an unknown lag and list partitions that went to others. */
    static List<Position> of(ConsumerRow consumer) {
        List<Position> positions = new ArrayList<>();
        try {
            for (JsonNode topic : JSON.readTree(consumer.topicStatistics())) {
                for (JsonNode partition : topic.path("partitions")) {
                    long lag = partition.path("consumer_lag").asLong(-1);
                    long offset = partition.path("committed_offset").asLong(-1);
                    if (lag >= 0 && offset >= 0 && partition.path("desired").asBoolean()) {
                        positions.add(new Position(
                                topic.path("topic").asText(),
                                partition.path("partition").asInt(),
                                offset,
                                offset + lag));
                    }
                }
            }
        } catch (JsonProcessingException unreadable) {
            return List.of();
        }
        return positions;
    }
}
