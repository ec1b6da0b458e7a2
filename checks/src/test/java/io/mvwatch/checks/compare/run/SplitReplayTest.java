package io.mvwatch.checks.compare.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.engine.error.LimitException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SplitReplayTest {
    @Test
    void runsKeepTheOrderAndALargeRangeStandsAlone() {
        List<Range> ranges = List.of(new Range(0, 30), new Range(30, 34), new Range(40, 46), new Range(46, 47));

        assertThat(SplitReplay.runs(ranges, range -> range.to() - range.from(), 10))
                .containsExactly(ranges.subList(0, 1), ranges.subList(1, 3), ranges.subList(3, 4));
    }

    @Test
    void resultsKeepTheirOrderWhicheverTaskEndsFirst() {
        CountDownLatch secondEnded = new CountDownLatch(1);

        assertThat(SplitReplay.<Integer>inOrder(List.of(
                        () -> secondEnded.await(1, TimeUnit.MINUTES) ? List.of(1, 2) : List.of(),
                        () -> List.of(3),
                        () -> {
                            secondEnded.countDown();
                            return List.of(4);
                        })))
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void aFailureKeepsItsTypeAndEndsTheOtherTask() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch ended = new CountDownLatch(1);

        assertThatThrownBy(() -> SplitReplay.<Integer>inOrder(List.of(
                        () -> {
                            started.await();
                            throw new LimitException("too large");
                        },
                        () -> {
                            try {
                                started.countDown();
                                new CountDownLatch(1).await();
                                return List.of();
                            } finally {
                                ended.countDown();
                            }
                        })))
                .isInstanceOf(LimitException.class);
        assertThat(ended.await(1, TimeUnit.MINUTES)).isTrue();
    }
}
