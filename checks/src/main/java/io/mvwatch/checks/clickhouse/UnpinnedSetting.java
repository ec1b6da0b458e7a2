package io.mvwatch.checks.clickhouse;

/** A setting that the user's profile fixes at {@code value}, where mvwatch would send {@code wanted}. */
public record UnpinnedSetting(ResultSetting setting, String value, String wanted) {
    /** Says what is wrong and what to do, as a clause that begins in lower case. */
    public String explanation() {
        return "the user's profile fixes " + setting.name() + " = " + shown(value)
                + ", which can change results without an error: set it to " + shown(wanted)
                + " for this user, or give the user readonly = 2";
    }

    private static String shown(String value) {
        return value.isEmpty() ? "''" : value;
    }
}
