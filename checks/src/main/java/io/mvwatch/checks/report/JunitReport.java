package io.mvwatch.checks.report;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import java.io.StringWriter;
import java.util.function.Predicate;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** An audit as JUnit XML, with one test case for each view. What was not verified is skipped, never passed. */
public final class JunitReport {
    private JunitReport() {}

    /** A view fails if its status is {@code failOn} or worse. */
    public static String of(AuditReport report, Status failOn, boolean showRepair) {
        StringWriter text = new StringWriter();
        Predicate<ViewReport> fails = view -> view.status().compareTo(failOn) <= 0;
        Predicate<ViewReport> skipped =
                fails.negate().and(view -> view.verification().reason() != null);
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeCharacters("\n");
            start(
                    xml,
                    "testsuite",
                    "name",
                    "mvwatch " + report.server(),
                    "tests",
                    report.views().size(),
                    "failures",
                    report.views().stream().filter(fails).count(),
                    "errors",
                    0,
                    "skipped",
                    report.views().stream().filter(skipped).count(),
                    "time",
                    report.duration().toMillis() / 1000.0);
            for (ViewReport view : report.views()) {
                xml.writeCharacters("\n  ");
                start(xml, "testcase", "classname", view.database(), "name", view.name());
                String message = view.findings().stream()
                        .filter(finding -> finding.severity() != Severity.INFO)
                        .map(Finding::summary)
                        .findFirst()
                        .orElse(String.valueOf(view.verification().reason()));
                if (fails.test(view)) {
                    start(xml, "failure", "type", view.status().label(), "message", message);
                } else if (skipped.test(view)) {
                    start(xml, "skipped", "message", message);
                } else {
                    start(xml, "system-out");
                }
                xml.writeCharacters(allowed(Phrases.compared(view.verification()) + "\n"
                        + String.join("\n", new TextReport(false, showRepair).details(view))));
                xml.writeEndElement();
                xml.writeEndElement();
            }
            xml.writeCharacters("\n");
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException impossible) {
            throw new IllegalStateException(impossible);
        }
        return text + "\n";
    }

    private static void start(XMLStreamWriter xml, String element, Object... namesAndValues) throws XMLStreamException {
        xml.writeStartElement(element);
        for (int index = 0; index < namesAndValues.length; index += 2) {
            xml.writeAttribute(namesAndValues[index].toString(), allowed(namesAndValues[index + 1].toString()));
        }
    }

    /** XML 1.0 has no way to write some characters. */
    private static String allowed(String text) {
        return TextTables.printable(text).replaceAll("[\\p{Cs}\\x{FFFE}\\x{FFFF}]", "\uFFFD");
    }
}
