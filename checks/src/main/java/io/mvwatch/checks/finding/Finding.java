package io.mvwatch.checks.finding;

import static java.util.stream.Collectors.toMap;

import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One fault of one view.
 *
 * @param subject tells apart findings of one code on one view, and stays the same while the fault lasts; may be empty
 * @param summary what is wrong, in one sentence that holds no row values
 * @param cause why, worded as likely unless it is proven
 * @param advice how to fix it; may hold corrected DDL on further lines
 * @param repair SQL statements for the user to run in order; an audit never runs them
 * @param repairCommand the {@code mvwatch repair} command that fixes it, where one does
 */
public record Finding(
        FindingCode code,
        Severity severity,
        String subject,
        String summary,
        @Nullable String cause,
        Evidence evidence,
        String advice,
        List<String> repair,
        @Nullable String repairCommand) {
    public Finding {
        repair = List.copyOf(repair);
    }

    public static Finding of(FindingCode code, Severity severity, String subject, String summary, String advice) {
        return new Finding(code, severity, subject, summary, null, Evidence.NONE, advice, List.of(), null);
    }

    /** Of findings with one code and subject, only the first. */
    public static List<Finding> firstOfEach(List<Finding> findings) {
        return List.copyOf(findings.stream()
                .collect(toMap(
                        finding -> List.of(finding.code(), finding.subject()),
                        finding -> finding,
                        (first, later) -> first,
                        LinkedHashMap::new))
                .values());
    }

    public Finding withSeverity(Severity newSeverity) {
        return new Finding(code, newSeverity, subject, summary, cause, evidence, advice, repair, repairCommand);
    }

    public Finding withCause(@Nullable String newCause) {
        return new Finding(code, severity, subject, summary, newCause, evidence, advice, repair, repairCommand);
    }

    public Finding withEvidence(Evidence newEvidence) {
        return new Finding(code, severity, subject, summary, cause, newEvidence, advice, repair, repairCommand);
    }

    /** The same fault, with the way to fix it. */
    public Finding withRepair(String newAdvice, List<String> statements, @Nullable String command) {
        return new Finding(code, severity, subject, summary, cause, evidence, newAdvice, statements, command);
    }
}
