package io.mvwatch.agent.config;

import io.mvwatch.alerting.difference.Acceptance;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.TimeRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an entry of {@code accept} under {@code views}. */
final class AcceptSection {
    private AcceptSection() {}

    static Acceptance read(Value entry) {
        entry.allowing("code", "subject", "from", "to", "rows", "keys", "columns", "reason");
        FindingCode code = entry.get("code").choice(FindingCode.class);
        if (!code.isDataDifference()) {
            throw entry.get("code")
                    .wrong(
                            "must be missing-rows, populate-gap, surplus-rows or value-mismatch; other codes go under ignore");
        }
        if (!entry.get("rows").isPresent() && !entry.get("keys").isPresent()) {
            throw entry.wrong("needs rows or keys: the size up to which the difference is accepted");
        }
        if (entry.get("reason").text().isBlank()) {
            throw entry.get("reason").wrong("is empty");
        }
        return new Acceptance(
                code,
                entry.get("subject").optional(Value::text),
                range(entry),
                entry.get("rows").optional(AcceptSection::size),
                entry.get("keys").optional(AcceptSection::size),
                entry.get("columns").texts(),
                List.of(),
                entry.get("reason").text().strip());
    }

    private static @Nullable TimeRange range(Value entry) {
        if (!entry.get("from").isPresent() && !entry.get("to").isPresent()) {
            return null;
        }
        TimeRange range = new TimeRange(
                entry.get("from").parsed(Times::parse), entry.get("to").parsed(Times::parse));
        if (!range.from().isBefore(range.to())) {
            throw entry.get("to")
                    .wrong("must be later than from, as the range ends just before it: for one day, give the next");
        }
        return range;
    }

    private static Long size(Value value) {
        return value.number(1, Long.MAX_VALUE);
    }
}
