package io.mvwatch.engine.column;

import com.google.common.base.Throwables;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Reads a stream on a thread of its own, so that its blocks are made while earlier ones are used. The stream must share no state with its consumer. */
public final class ReadAhead implements BlockStream {
    /** A block, a failure, or with neither the end. */
    private record Next(@Nullable Block block, @Nullable Throwable failure) {}

    private static final int MOST_BLOCKS = 16;
    private static final int MOST_KIBIBYTES = 8 << 10;

    private final BlockingQueue<Next> ready = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MOST_KIBIBYTES);
    private final Thread reader;
    private @Nullable Next last;

    /** The reading thread closes {@code source}. */
    public ReadAhead(BlockStream source) {
        reader = new Thread(() -> read(source), "mvwatch-read-ahead");
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public @Nullable Block next() {
        Next next = last == null ? take() : last;
        if (next.block() != null) {
            room.release(weight(next.block()));
            return next.block();
        }
        last = next;
        if (next.failure() != null) {
            Throwables.throwIfUnchecked(next.failure());
        }
        return null;
    }

    @Override
    public void close() {
        reader.interrupt();
        last = new Next(null, null);
    }

    private Next take() {
        try {
            return ready.take();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the read was cancelled");
        }
    }

    private void read(BlockStream source) {
        Throwable failure = null;
        try (source) {
            for (Block block = source.next(); block != null; block = source.next()) {
                room.acquire(weight(block));
                ready.add(new Next(block, null));
            }
        } catch (InterruptedException closed) {
            // Nobody wants the rest.
        } catch (RuntimeException | Error error) {
            failure = error;
        }
        ready.add(new Next(null, failure));
    }

    private static int weight(Block block) {
        return (int) Math.max(MOST_KIBIBYTES / MOST_BLOCKS, Math.min(MOST_KIBIBYTES, block.byteSize() >> 10));
    }
}
