package io.mvwatch.web.render;

import io.mvwatch.alerting.report.Digest;
import io.mvwatch.checks.finding.AuditReport;

/** A report as one HTML file that loads nothing and runs no script. */
public final class HtmlReport {
    /** The style sheets to embed. */
    public record Frame(String styles) {}

    private HtmlReport() {}

    public static String render(AuditReport report) {
        return render(Digest.of(report));
    }

    public static String render(Digest digest) {
        Frame frame =
                new Frame(Resources.asset("base.css") + Resources.asset("content.css") + Resources.asset("print.css"));
        return Templates.render("report", digest, frame, digest.createdAt());
    }
}
