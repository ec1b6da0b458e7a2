package io.mvwatch.migrations.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Streams;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.report.TextTables;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.files.Location;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A check as SARIF 2.1.0, which code hosts show on the lines of a pull request. */
public record SarifLog(@JsonProperty("$schema") String schema, String version, List<Run> runs) {
    private static final String UNVERIFIED = "unverified";

    public record Run(Tool tool, List<Result> results) {}

    public record Tool(Driver driver) {}

    public record Driver(String name, String version, List<Rule> rules) {}

    public record Rule(String id, Message shortDescription) {}

    public record Message(String text) {}

    public record Result(String ruleId, String level, Message message, List<Place> locations) {}

    public record Place(PhysicalLocation physicalLocation) {}

    public record PhysicalLocation(Artifact artifactLocation, Region region) {}

    public record Artifact(String uri) {}

    public record Region(int startLine) {}

    /** Files are named from {@code root}, which should be that of the repository. */
    public static SarifLog of(CheckReport report, String toolVersion, Path root) {
        List<Result> results = new ArrayList<>();
        for (CheckedView view : report.affected()) {
            String name = new TableName(view.report().database(), view.report().name()) + ": ";
            for (LocatedFinding located : view.findings()) {
                Finding finding = located.finding();
                String level = switch (finding.severity()) {
                    case CRITICAL -> "error";
                    case WARNING -> "warning";
                    case INFO -> "note";
                };
                results.add(new Result(
                        finding.code().label(),
                        level,
                        message(name + text(finding)),
                        places(located.location(), report, root)));
            }
            if (view.report().status() == Status.UNVERIFIED) {
                results.add(new Result(
                        UNVERIFIED,
                        "note",
                        message(name + "Not verified: "
                                + view.report().verification().reason() + "."),
                        places(view.location(), report, root)));
            }
        }
        List<Rule> rules = results.stream()
                .map(Result::ruleId)
                .distinct()
                .sorted()
                .map(id -> new Rule(id, new Message("Materialized view: " + id.replace('-', ' '))))
                .toList();
        return new SarifLog(
                "https://json.schemastore.org/sarif-2.1.0.json",
                "2.1.0",
                List.of(new Run(new Tool(new Driver("mvwatch", toolVersion, rules)), results)));
    }

    private static String text(Finding finding) {
        Difference difference = finding.evidence().difference();
        return Streams.concat(
                        Stream.of(finding.summary()),
                        Stream.ofNullable(finding.cause()),
                        Stream.ofNullable(difference).flatMap(rows -> TextTables.lines(rows.examples()).stream()),
                        finding.evidence().facts().stream().map(fact -> fact.name() + ": " + fact.value()),
                        Stream.of(finding.advice())
                                .filter(advice -> !finding.summary().contains(advice)))
                .collect(joining("\n"));
    }

    /** In a message, brackets make a link. */
    private static Message message(String text) {
        return new Message(text.replaceAll("[\\[\\]]", "\\\\$0"));
    }

    /** A result without a place is not shown, so the first new file stands in. */
    private static List<Place> places(@Nullable Location known, CheckReport report, Path root) {
        Location location = known != null
                ? known
                : new Location(report.files().stream().findFirst().orElse(""), 1);
        Path file = root.resolve(location.file()).normalize();
        return List.of(new Place(new PhysicalLocation(
                new Artifact(root.toUri().relativize(file.toUri()).toASCIIString()), new Region(location.line()))));
    }
}
