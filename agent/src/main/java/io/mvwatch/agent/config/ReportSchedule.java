package io.mvwatch.agent.config;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.mvwatch.alerting.report.ReportArchive;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/** When a report is made, and who gets it. */
public record ReportSchedule(String name, ExecutionTime times, ZoneId zone, List<String> receivers) {
    static ReportSchedule read(Value entry, List<String> knownReceivers) {
        entry.allowing("name", "cron", "time-zone", "receivers");
        CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
        ReportSchedule schedule = new ReportSchedule(
                entry.get("name").text(),
                entry.get("cron").parsed(text -> ExecutionTime.forCron(parser.parse(text))),
                entry.get("time-zone").or(ZoneOffset.UTC, Value::zone),
                entry.get("receivers")
                        .or(
                                knownReceivers,
                                names -> names.items().stream()
                                        .map(name -> name.oneOf(knownReceivers))
                                        .toList()));
        if (schedule.name().equals(ReportArchive.ON_DEMAND)) {
            throw entry.get("name").wrong("is taken by the reports that are run by hand");
        }
        if (schedule.nextAfter(Instant.EPOCH).isEmpty()) {
            throw entry.get("cron").wrong("names a day that never comes");
        }
        return schedule;
    }

    public Optional<Instant> nextAfter(Instant time) {
        return times.nextExecution(time.atZone(zone)).map(ZonedDateTime::toInstant);
    }
}
