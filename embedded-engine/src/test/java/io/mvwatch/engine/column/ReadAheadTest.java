package io.mvwatch.engine.column;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.engine.error.ExecutionException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
    @Test
    void givesTheBlocksInOrderAndThenTheFailure() {
        Iterator<Block> blocks = IntStream.range(0, 100)
                .mapToObj(rows -> new Block(List.of(), List.of(), rows))
                .iterator();
        List<Integer> sizes = new ArrayList<>();
        BlockStream failing = () -> {
            if (!blocks.hasNext()) {
                throw new ExecutionException("cut");
            }
            return blocks.next();
        };

        assertThatThrownBy(() -> new ReadAhead(failing).forEach(block -> sizes.add(block.rows())))
                .hasMessage("cut");
        assertThat(sizes).isEqualTo(IntStream.range(0, 100).boxed().toList());
    }

    @Test
    void closesASourceThatWasNotReadToItsEnd() throws InterruptedException {
        CountDownLatch closed = new CountDownLatch(1);
        try (BlockStream stream = new ReadAhead(new BlockStream() {
            @Override
            public Block next() {
                return new Block(List.of(), List.of(), 1);
            }

            @Override
            public void close() {
                closed.countDown();
            }
        })) {
            assertThat(stream.next()).isNotNull();
        }

        assertThat(closed.await(30, TimeUnit.SECONDS)).isTrue();
    }
}
