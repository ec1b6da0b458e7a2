package io.mvwatch.agent.service;

import java.time.Duration;
import java.time.Instant;

/** Waits for what another thread or process is about to do. */
final class Eventually {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    interface Assertion {
        void check() throws Exception;
    }

    private Eventually() {}

    static void eventually(Assertion assertion) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                assertion.check();
                return;
            } catch (AssertionError | Exception notYet) {
                if (Instant.now().isAfter(deadline)) {
                    throw notYet;
                }
                Thread.sleep(100);
            }
        }
    }
}
