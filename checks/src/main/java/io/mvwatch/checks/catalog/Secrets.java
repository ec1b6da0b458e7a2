package io.mvwatch.checks.catalog;

import java.util.regex.Pattern;

/** Masks credentials in DDL that is shown or stored. Recent servers mask most of them already. */
public final class Secrets {
    private static final String TEXT = "'(?:[^'\\\\]++|\\\\.)*+'";
    private static final Pattern SETTING = Pattern.compile(
            "(?i)(\\w*(?:password|secret|token|access_key|account_key|credential)\\w*\\s*=\\s*|\\bPASSWORD\\s+)"
                    + TEXT);
    private static final Pattern IN_URL = Pattern.compile("(://[^/:@'\\s]*:)[^@'\\s]+@");

    private Secrets() {}

    public static String mask(String definition) {
        return IN_URL.matcher(SETTING.matcher(definition).replaceAll("$1'[HIDDEN]'"))
                .replaceAll("$1[HIDDEN]@");
    }
}
