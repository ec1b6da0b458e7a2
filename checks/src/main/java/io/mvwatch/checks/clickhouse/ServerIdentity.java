package io.mvwatch.checks.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.mvwatch.engine.sql.Quoting;

/**
 * Tells apart the servers behind one URL. No part does so alone: a cloned machine keeps the UUID, two servers can share a
 * host, and a whole cluster often has one display name.
 */
public record ServerIdentity(String host, String uuid, String displayName) {
    static final String COLUMNS = "hostName() AS host, toString(serverUUID()) AS uuid, displayName() AS display_name";

    /** The host and four digits that stand for the rest, such as {@code ch-2#7f3a}. */
    public String label() {
        return host + "#"
                + Hashing.murmur3_32_fixed()
                        .hashString(uuid + displayName, UTF_8)
                        .toString()
                        .substring(0, 4);
    }

    /** SQL that is true on this server only. */
    String condition() {
        return "hostName() = %s AND toString(serverUUID()) = %s AND displayName() = %s"
                .formatted(Quoting.string(host), Quoting.string(uuid), Quoting.string(displayName));
    }
}
