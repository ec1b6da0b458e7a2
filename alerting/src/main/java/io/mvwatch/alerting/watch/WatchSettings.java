package io.mvwatch.alerting.watch;

import io.mvwatch.alerting.history.ViewId;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** Receivers are told of a server that has been unreadable for {@code blindAfter}. */
public record WatchSettings(
        List<String> servers, Duration interval, Duration blindAfter, Function<ViewId, ViewPolicy> policies) {}
