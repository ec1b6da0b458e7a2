package io.mvwatch.alerting.notify;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drains the outbox in order, with a thread for each receiver, so that one that hangs holds up only its own messages. */
public final class Dispatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
    private static final Duration AFTER_REFUSAL = Duration.ofHours(1);

    private final Outbox outbox;
    private final Sender sender;
    private final Clock clock;
    private final Duration poll;
    private final List<Thread> threads = new ArrayList<>();

    /** Looks for messages every {@code poll}; after a failure the wait doubles from there. */
    public Dispatcher(Outbox outbox, Sender sender, Clock clock, Duration poll) {
        this.outbox = outbox;
        this.sender = sender;
        this.clock = clock;
        this.poll = poll;
        for (Receiver receiver : outbox.receivers()) {
            Thread thread = new Thread(() -> serve(receiver), "notify-" + receiver.name());
            thread.setDaemon(true);
            threads.add(thread);
        }
        threads.forEach(Thread::start);
    }

    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
    }

    private void serve(Receiver receiver) {
        long wait = poll.toMillis();
        try {
            while (true) {
                try {
                    drain(receiver);
                    wait = poll.toMillis();
                } catch (DeliveryException | RuntimeException e) {
                    wait = Math.min(wait * 2, LONGEST_WAIT.toMillis());
                    LOG.warn("Cannot notify {}, and will try again: {}", receiver.name(), e.getMessage());
                }
                Thread.sleep(wait);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void drain(Receiver receiver) throws DeliveryException, InterruptedException {
        while (true) {
            Optional<Outbox.Entry> next = outbox.next(receiver.name(), clock.instant());
            if (next.isEmpty()) {
                return;
            }
            try {
                sender.send(receiver.channel(), next.get());
                outbox.remove(next.get());
            } catch (DeliveryException e) {
                if (!e.messageRefused()) {
                    throw e;
                }
                LOG.warn("{} refused a message, which is set aside for an hour: {}", receiver.name(), e.getMessage());
                outbox.postpone(next.get(), clock.instant().plus(AFTER_REFUSAL));
            }
        }
    }
}
