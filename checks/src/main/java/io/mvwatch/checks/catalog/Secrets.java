package io.mvwatch.checks.catalog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Masks credentials in DDL that is shown or stored. Recent servers mask some of them already. */
public final class Secrets {
    private static final String HIDDEN = "[HIDDEN]";
    private static final String TEXT = "'(?:[^'\\\\]++|\\\\.)*+'";
    private static final String SECRET_NAME =
            "password|passwd|pwd|secret|token|access_?key|account_?key|api_?key|private_?key|key_pem|credential|signature|jaas";

    private static final Pattern SETTING =
            Pattern.compile("(?i)((?:" + SECRET_NAME + ")\\w{0,64}+`?\\s*+=\\s*+|\\bPASSWORD\\s++)" + TEXT);
    /** As in the connection strings of Azure, ODBC and JDBC. */
    private static final Pattern PROPERTY =
            Pattern.compile("(?i)((?:;\\s?|')\\w{0,32}?(?:" + SECRET_NAME + ")=)(?:\\{[^}'\\\\]*+}|[^;'\\\\\\s]++)");

    private static final Pattern HEADERS = Pattern.compile("(?i)\\bheaders?\\s*+\\((?:" + TEXT + "|[^')]++)*+\\)");
    private static final Pattern HEADER_VALUE = Pattern.compile("(?i)((?:=|\\bVALUE)\\s*+)" + TEXT + "|" + TEXT);

    private static final Pattern URL = Pattern.compile("://[^'\"\\s\\\\]++");
    private static final Pattern USER_AND_PASSWORD =
            Pattern.compile("^(://[^/:@]*+:)[^@]*+(?:@[^@/?]*+(?=@))*+@|^(://)[^/:@?]++@");
    /** Nothing says which parameter is the key, so all values go. */
    private static final Pattern PARAMETER = Pattern.compile("([?&][^=&?#]*+=)[^&#]++");
    /** The webhooks of Slack, Discord and Telegram carry their token as a long part of the path. */
    private static final Pattern TOKEN_IN_PATH = Pattern.compile("(?<=[^/]/)(?=[\\w:-]*[A-Z])[\\w:-]{20,}+(?=[/?]|$)");

    private Secrets() {}

    public static String mask(String definition) {
        String masked = SETTING.matcher(definition).replaceAll("$1'" + HIDDEN + "'");
        masked = PROPERTY.matcher(masked).replaceAll("$1" + HIDDEN);
        masked = HEADERS.matcher(masked).replaceAll(headers -> Matcher.quoteReplacement(maskHeaders(headers.group())));
        return URL.matcher(masked).replaceAll(url -> Matcher.quoteReplacement(maskUrl(url.group())));
    }

    private static String maskHeaders(String headers) {
        return HEADER_VALUE.matcher(headers).replaceAll(text -> text.group(1) == null ? "$0" : "$1'" + HIDDEN + "'");
    }

    private static String maskUrl(String url) {
        String masked = USER_AND_PASSWORD.matcher(url).replaceFirst("$1$2" + HIDDEN + "@");
        return TOKEN_IN_PATH
                .matcher(PARAMETER.matcher(masked).replaceAll("$1" + HIDDEN))
                .replaceAll(HIDDEN);
    }
}
