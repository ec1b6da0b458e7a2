package io.mvwatch.migrations.report;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Streams;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.report.AuditDocument;
import io.mvwatch.migrations.files.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A check as the JSON of an audit, with a place for each finding. Fields may be added, never removed or renamed. */
public record CheckDocument(
        @JsonUnwrapped @JsonIgnoreProperties("views") AuditDocument audit, List<String> files, List<View> views) {
    public record View(
            @JsonUnwrapped @JsonIgnoreProperties("findings") AuditDocument.View view,
            boolean affected,
            List<Placed> findings) {}

    public record Placed(
            @JsonUnwrapped Finding finding,
            @Nullable String file,
            @Nullable Integer line) {}

    public static CheckDocument of(CheckReport report) {
        AuditDocument audit = AuditDocument.of(
                report.audit(report.views().stream().map(CheckedView::report).toList()));
        return new CheckDocument(
                audit,
                report.files(),
                Streams.zip(
                                audit.views().stream(),
                                report.views().stream(),
                                (audited, checked) -> new View(
                                        audited,
                                        checked.affected(),
                                        checked.findings().stream()
                                                .map(CheckDocument::placed)
                                                .toList()))
                        .toList());
    }

    private static Placed placed(LocatedFinding located) {
        Location location = located.location();
        return location == null
                ? new Placed(located.finding(), null, null)
                : new Placed(located.finding(), location.file(), location.line());
    }
}
