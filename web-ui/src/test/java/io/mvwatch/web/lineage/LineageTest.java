package io.mvwatch.web.lineage;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.web.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LineageTest {
    @Test
    void failureReachesDownstreamOnlyAndALookupJoinsNoPipelines() {
        Lineage lineage = lineage(
                Samples.failing("hourly_mv", "shop.events", "shop.hourly"),
                Samples.healthy("daily_mv", "shop.hourly", "shop.daily"),
                joining("sibling_mv", "shop.events", "shop.sibling"),
                joining("orders_mv", "shop.orders", "shop.sales"));
        List<Set<String>> pipelines = lineage.pipelines();
        assertThat(pipelines).hasSize(2).allMatch(members -> members.contains("shop.users"));
        assertThat(pipelines.get(0).stream().filter(name -> lineage.node(name).affected()))
                .containsExactlyInAnyOrder("shop.hourly", "shop.daily_mv", "shop.daily");
        assertThat(lineage.through("shop.daily_mv")).contains("shop.events").doesNotContain("shop.sibling_mv");
    }

    @Test
    void boxesNeverOverlapAndRowsFlowRightUnlessThereIsACycle() {
        Random random = new Random(7);
        for (int run = 0; run < 30; run++) {
            boolean cyclic = run % 2 == 0;
            Lineage lineage = lineage(IntStream.range(0, 12)
                    .mapToObj(view -> {
                        int source = random.nextInt(8);
                        return joining(
                                "v" + view,
                                "shop.t" + source,
                                "shop.t" + (cyclic ? random.nextInt(8) : source + 1 + random.nextInt(4)));
                    })
                    .toArray(ViewReport[]::new));
            Set<String> members = lineage.pipelines().get(0);
            Map<String, Drawing.Box> boxes = Drawing.of(lineage, members).boxes().stream()
                    .collect(toMap(box -> box.node().name(), box -> box));
            for (Drawing.Box box : boxes.values()) {
                assertThat(boxes.values())
                        .filteredOn(other -> other.x() < box.x() + box.width()
                                && box.x() < other.x() + other.width()
                                && Math.abs(other.y() - box.y()) < box.height())
                        .containsExactly(box);
            }
            assertThat(lineage.edgesWithin(members))
                    .allMatch(edge -> cyclic
                            || boxes.get(edge.from()).x() < boxes.get(edge.to()).x());
        }
    }

    private static ViewReport joining(String name, String source, String target) {
        Pipeline pipeline = Samples.pipeline(ViewKind.INCREMENTAL, source, target, List.of("shop.users"), List.of());
        return Samples.view(name, pipeline, Verification.none(ReasonCode.NOT_COMPARED_YET, "not yet"), List.of());
    }

    private static Lineage lineage(ViewReport... views) {
        return new Lineage(
                Snapshot.of(new AuditReport("main", "26.7", Instant.EPOCH, Duration.ZERO, List.of(views), List.of()))
                        .views());
    }
}
