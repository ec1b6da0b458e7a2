package io.mvwatch.checks.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Trust;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Slice;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.plan.Axis;
import io.mvwatch.checks.slice.CheckedSlice;
import io.mvwatch.checks.slice.Cut;
import io.mvwatch.checks.slice.Extent;
import io.mvwatch.checks.slice.Ledger;
import io.mvwatch.checks.slice.Outcome;
import io.mvwatch.checks.slice.Zone;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how far the data of a target was compared, and what was left out. */
public record Coverage(Ledger ledger, List<Zone> zones, Instant now) {
    /** How the reason ends for a view whose source is empty. */
    public static final String NO_ROWS = " holds no rows to compare";

    /** A slice that keeps changing counts as verified for this long after it last stood still and agreed. */
    private static final Duration MEMORY = Duration.ofHours(1);

    /** {@code notes} are further omissions to list. */
    public Verification of(int feed, List<Omission> notes) {
        List<CheckedSlice> known = ledger.comparable().stream()
                .flatMap(cut -> ledger.latest(cut).stream())
                .toList();
        boolean anyExact = ledger.comparable().stream().anyMatch(cut -> cut.trust() == Trust.EXACT);
        double comparable = 0;
        double compared = 0;
        for (Cut cut : ledger.comparable()) {
            Optional<CheckedSlice> slice = ledger.current(cut);
            if (!anyExact
                    || slice.filter(each -> each.outcome().state() == Slice.State.CANNOT_CHECK)
                            .isEmpty()) {
                comparable += cut.sourceRows();
                compared += cut.sourceRows()
                        * slice.map(each -> (double) each.conclusive() / each.steps())
                                .orElse(0.0);
            }
        }
        Method method = known.isEmpty()
                ? Method.NONE
                : known.stream().anyMatch(slice -> slice.outcome().method() == Method.SERVER)
                        ? Method.SERVER
                        : Method.REPLAY;
        String reason = reason(feed, known);
        Instant verifiedAt = compared > 0 && reason == null
                ? now
                : known.stream()
                        .map(CheckedSlice::verifiedAt)
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
        return new Verification(
                method,
                reason,
                comparable == 0 ? 0 : compared / comparable,
                inSourceRows(compared),
                verifiedAt,
                ledger.cuts().stream().map(this::slice).toList(),
                Stream.of(ledger.history().plan().leftOut(), rangesLeftOut(known), notes)
                        .flatMap(List::stream)
                        .toList());
    }

    /** The rows of each slice are estimates, rounded one by one, so their sum is scaled to the true count. */
    private long inSourceRows(double estimated) {
        long all = ledger.cuts().stream().mapToLong(Cut::sourceRows).sum();
        return all == 0 ? 0 : Math.round(estimated / all * ledger.history().sourceRows(Range.ALL));
    }

    private @Nullable String reason(int feed, List<CheckedSlice> known) {
        Extent source = ledger.history().sources().get(feed);
        if (source.rows() == 0) {
            return "its source " + source.table().name() + NO_ROWS;
        }
        boolean inconclusive = known.stream().anyMatch(slice -> slice.outcome().state() == Slice.State.CANNOT_CHECK);
        Optional<Zone> doubt = zones.stream()
                .filter(zone -> zone.isEverywhere() && zone.trust() == Trust.AGREEMENT_ONLY)
                .findFirst();
        // Expiry works from the oldest slice on. A difference after a slice that agrees is something else.
        boolean outOfOrder = known.stream()
                .map(slice -> slice.outcome().state())
                .dropWhile(state -> state != Slice.State.AGREES)
                .anyMatch(state -> state == Slice.State.CANNOT_CHECK);
        Optional<Zone> excuse = doubt.filter(zone -> inconclusive)
                .or(() -> zones.stream()
                        .filter(zone -> outOfOrder && zone.isEverywhere())
                        .findFirst());
        if (excuse.isPresent()) {
            return "the target differs from the source, but that proves nothing: "
                    + excuse.get().why();
        }
        if (ledger.comparable().stream()
                .anyMatch(cut -> source.rowsIn(cut.range()) > 0
                        && ledger.latest(cut).filter(this::verifies).isPresent())) {
            return null;
        }
        Optional<CheckedSlice> unsettled = known.stream()
                .filter(slice -> slice.outcome().state() == Slice.State.UNSETTLED)
                .findFirst();
        if (unsettled.isPresent()) {
            return "source and target did not settle: "
                    + unsettled.get().outcome().note();
        }
        return zones.isEmpty()
                        || (!inconclusive
                                && ledger.comparable().stream().anyMatch(cut -> source.rowsIn(cut.range()) > 0))
                ? "the sample held none of its rows; audit with a larger --budget, or with --full"
                : "no range is left that both sides can know: "
                        + zones.stream()
                                .max(Comparator.comparingLong(Zone::end))
                                .orElseThrow()
                                .why();
    }

    private boolean verifies(CheckedSlice slice) {
        return slice.outcome().state() == Slice.State.UNSETTLED
                ? slice.verifiedAt() != null && slice.verifiedAt().plus(MEMORY).isAfter(now)
                : slice.conclusive() > 0
                        && (slice.conclusive() == slice.steps()
                                || slice.outcome().tally().keys() > 0);
    }

    private List<Omission> rangesLeftOut(List<CheckedSlice> known) {
        Axis axis = ledger.history().plan().axis();
        List<Omission> omissions = new ArrayList<>();
        for (Zone zone : zones) {
            if (ledger.cuts().stream().anyMatch(cut -> cut.range().from() < zone.end())) {
                String effect = switch (zone.trust()) {
                    case SOURCE_MAY_LACK -> ", so only missing rows count there";
                    case TARGET_MAY_LACK -> ", so only surplus rows count there";
                    case AGREEMENT_ONLY -> ", so no difference counts there";
                    case EXACT, NONE -> "";
                };
                omissions.add(new Omission(
                        Omission.Kind.RANGE,
                        axis == null || zone.isEverywhere() ? "all history" : "before " + axis.describe(zone.end()),
                        zone.why() + effect));
            }
        }
        Map<String, List<CheckedSlice>> noted = known.stream()
                .filter(slice -> slice.outcome().note() != null && !slice.differs())
                .collect(groupingBy(slice -> requireNonNull(slice.outcome().note()), TreeMap::new, toList()));
        noted.forEach((note, slices) -> omissions.add(new Omission(
                Omission.Kind.RANGE,
                axis == null
                        ? "all history"
                        : Figures.count(slices.size(), "slice") + " from "
                                + axis.describe(slices.get(0).range().from()),
                note)));
        return omissions;
    }

    private Slice slice(Cut cut) {
        Axis axis = ledger.history().plan().axis();
        TimeRange range = axis == null
                ? null
                : axis.range(
                        cut.range().from(),
                        Math.min(cut.range().to(), cut.occupied().to() - 1 + Math.max(axis.step(), ledger.width())));
        Optional<CheckedSlice> checked = ledger.latest(cut);
        if (checked.isEmpty()) {
            return new Slice(
                    range,
                    cut.isComparable() ? Slice.State.NOT_CHECKED : Slice.State.CANNOT_CHECK,
                    cut.sourceRows(),
                    0,
                    0,
                    null);
        }
        Outcome outcome = checked.get().outcome();
        boolean stale = ledger.current(cut).isEmpty() && !checked.get().differs();
        return new Slice(
                range,
                stale ? Slice.State.NOT_CHECKED : outcome.state(),
                cut.sourceRows(),
                outcome.tally().expectedRows(),
                outcome.tally().actualRows(),
                checked.get().checkedAt());
    }
}
