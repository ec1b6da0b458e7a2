package io.mvwatch.alerting.report;

import io.mvwatch.checks.finding.Labelled;

/** The files that make up a stored report. */
public enum ReportFormat implements Labelled {
    HTML("html", "text/html; charset=utf-8"),
    MARKDOWN("md", "text/markdown; charset=utf-8"),
    JSON("json", "application/json");

    private final String extension;
    private final String contentType;

    ReportFormat(String extension, String contentType) {
        this.extension = extension;
        this.contentType = contentType;
    }

    public String fileName(int id) {
        return "mvwatch-report-" + id + "." + extension;
    }

    public String contentType() {
        return contentType;
    }
}
