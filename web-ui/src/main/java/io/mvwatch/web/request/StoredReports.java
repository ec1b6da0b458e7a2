package io.mvwatch.web.request;

import io.mvwatch.alerting.report.ReportArchive;
import io.mvwatch.alerting.report.ReportFormat;
import io.vertx.core.buffer.Buffer;
import java.util.Map;

/** Serves the files of the report archive. */
public final class StoredReports {
    /** A report carries its style sheet inside it, and may do nothing else. */
    private static final String CONTENT_POLICY =
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private StoredReports() {}

    public static Reply reply(ReportArchive archive, int id, ReportFormat format) {
        byte[] content = archive.content(id, format)
                .orElseThrow(
                        () -> RequestException.notFound("There is no report " + id + ". Old reports are deleted."));
        return new Reply(
                200,
                Map.of("Content-Type", format.contentType(), "Content-Security-Policy", CONTENT_POLICY),
                Buffer.buffer(content));
    }
}
