package io.mvwatch.alerting.notify;

import com.google.common.collect.Comparators;
import io.mvwatch.alerting.store.StoreException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drains the outbox in order, with a thread for each receiver, so that one that hangs holds up only its own messages. */
public final class Dispatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
    private static final Duration LONGEST_WAIT_AFTER_REFUSAL = Duration.ofHours(1);
    private static final int MOST_DOUBLINGS = 20;

    private final Outbox outbox;
    private final Sender sender;
    private final Clock clock;
    private final Duration poll;
    private final Map<String, Thread> threads = new ConcurrentHashMap<>();

    /** Looks for messages every {@code poll}; after a failure the wait doubles from there. */
    public Dispatcher(Outbox outbox, Sender sender, Clock clock, Duration poll) {
        this.outbox = outbox;
        this.sender = sender;
        this.clock = clock;
        this.poll = poll;
        followReceivers();
    }

    /** Takes up the receivers that the outbox has gained. A delivery that is under way goes on. */
    public void followReceivers() {
        for (Receiver receiver : outbox.receivers()) {
            threads.computeIfAbsent(receiver.name(), name -> {
                Thread thread = new Thread(new Delivery(name), "notify-" + name);
                thread.setDaemon(true);
                thread.start();
                return thread;
            });
        }
    }

    @Override
    public void close() {
        threads.values().forEach(Thread::interrupt);
    }

    private Duration backOff(int failures, Duration longest) {
        return Comparators.min(poll.multipliedBy(1L << Math.min(failures, MOST_DOUBLINGS)), longest);
    }

    /** The deliveries to the receiver of one name, with whatever settings it has at the time. */
    private final class Delivery implements Runnable {
        private final String name;
        /** The id of the last message that it accepted, in case the outbox could not remove it. */
        private int delivered;

        private int failures;
        private Instant notBefore = Instant.MIN;

        Delivery(String name) {
            this.name = name;
        }

        @Override
        public void run() {
            try {
                while (true) {
                    if (!clock.instant().isBefore(notBefore)) {
                        attempt();
                    }
                    Thread.sleep(backOff(failures, LONGEST_WAIT).toMillis());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        private void attempt() throws InterruptedException {
            try {
                for (Receiver receiver : outbox.receivers()) {
                    if (receiver.name().equals(name)) {
                        drain(receiver);
                    }
                }
                failures = 0;
            } catch (StoreException e) {
                // The round reports it.
                LOG.debug("Messages for {} wait for the store", name, e);
            } catch (DeliveryException e) {
                failures++;
                notBefore = clock.instant().plus(e.retryAfter());
                LOG.warn("Cannot notify {}, and will try again: {}", name, e.getMessage());
            } catch (RuntimeException | Error e) {
                failures++;
                LOG.warn(
                        "Cannot notify {}, and will try again: {}",
                        name,
                        e.getClass().getSimpleName());
            }
        }

        private void drain(Receiver receiver) throws DeliveryException, InterruptedException {
            while (true) {
                Outbox.Entry entry = outbox.next(name, clock.instant()).orElse(null);
                if (entry == null) {
                    return;
                }
                if (entry.id() == delivered || deliver(receiver, entry)) {
                    outbox.remove(entry);
                }
            }
        }

        private boolean deliver(Receiver receiver, Outbox.Entry entry) throws DeliveryException, InterruptedException {
            outbox.noteAttempt(entry);
            try {
                sender.send(receiver, entry);
            } catch (DeliveryException e) {
                if (!e.messageRefused()) {
                    throw e;
                }
                LOG.warn("{} refused message {}, which will be tried again: {}", name, entry.id(), e.getMessage());
                Duration wait = backOff(entry.attempts() + 1, LONGEST_WAIT_AFTER_REFUSAL);
                outbox.postpone(entry, clock.instant().plus(Comparators.max(wait, e.retryAfter())));
                return false;
            }
            delivered = entry.id();
            LOG.info(
                    "Sent message {} to {}: {}",
                    entry.id(),
                    name,
                    Message.of(entry.notice()).title());
            return true;
        }
    }
}
