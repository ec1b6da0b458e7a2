package io.mvwatch.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.SandboxExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A lower target that is right, or is the only record of something, stays as it is. */
@ExtendWith(SandboxExtension.class)
class CascadeRepairTest {
    @Test
    void aSurplusInTheMiddleIsNotCopiedDown(ClickHouse server) {
        try (Twins twins = new Twins(server, """
                DAILY;
                MONTHLY;
                LOAD id < 400;
                DETACH TABLE m_mv SYNC;
                FAULT INSERT INTO t SELECT * FROM t WHERE day = '2026-03-02';
                ATTACH TABLE m_mv;
                """)) {
            Repairs.of(twins).findings().stream()
                    .flatMap(finding -> finding.repair().stream())
                    .forEach(twins.faulty::execute);
            assertThat(Repairs.of(twins).apply().good()).isFalse();
            assertThat(Twins.contents(twins.faulty).get("m"))
                    .isEqualTo(Twins.contents(twins.twin).get("m"));
        }
    }

    @Test
    void aReplacementLeavesALowerTargetThatHoldsHistoryOfItsOwn(ClickHouse server) {
        try (Twins twins = new Twins(server, """
                DAILY;
                MONTHLY;
                INSERT INTO m VALUES ('2026-03-01', 1500, 1500);
                LOAD id < 400;
                FAULT INSERT INTO t SELECT * FROM t WHERE day = '2026-03-02';
                """)) {
            String before = Twins.contents(twins.faulty).get("m");
            assertThat(Repairs.of(twins).trusting().apply().lines()).contains("may be the only record");
            assertThat(Twins.contents(twins.faulty))
                    .containsEntry("m", before)
                    .containsEntry("t", Twins.contents(twins.twin).get("t"));
        }
    }
}
