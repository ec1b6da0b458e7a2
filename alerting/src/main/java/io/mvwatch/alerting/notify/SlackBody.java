package io.mvwatch.alerting.notify;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Ascii;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message for Slack's incoming webhooks. Slack's markup has no escape for asterisks, underscores or backticks, so
 * whatever holds a name is sent as plain text.
 *
 * @param text for push notifications, and for services that copy Slack's API without its blocks
 */
record SlackBody(String text, boolean mrkdwn, List<Section> blocks) {
    private static final int LONGEST_TEXT = 3000;
    /** The most that escaping can make of one character. */
    private static final int ESCAPE_LENGTH = "&amp;".length();

    record Section(String type, Text text) {
        static Section plain(String text) {
            String escaped = escaped(text);
            String fitting = escaped.length() > LONGEST_TEXT
                    ? escaped(Ascii.truncate(text, LONGEST_TEXT / ESCAPE_LENGTH, "…"))
                    : escaped;
            return new Section("section", new Text("plain_text", fitting, false));
        }
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Text(String type, String text, @Nullable Boolean emoji) {}

    static SlackBody of(Message message, @Nullable URI dashboard) {
        StringBuilder text = new StringBuilder(escaped(message.title()));
        List<Section> blocks = new ArrayList<>(List.of(Section.plain(message.title())));
        for (Message.Line line : message.lines()) {
            String words = "• " + line.heading() + ": " + line.text();
            text.append('\n').append(escaped(words));
            blocks.add(Section.plain(words));
            if (dashboard != null) {
                String link = "<" + escaped(dashboard + line.link()) + "|Open>";
                text.append(' ').append(link);
                blocks.add(new Section("section", new Text("mrkdwn", link, null)));
            }
        }
        return new SlackBody(text.toString(), false, blocks);
    }

    /** Slack reads angle brackets as links and mentions. */
    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
