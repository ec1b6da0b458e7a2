package io.mvwatch.alerting.history;

import io.mvwatch.checks.finding.Labelled;

/** Why a finding is no longer open. */
public enum Resolution implements Labelled {
    /** The agent looked for it again, and it was gone. */
    FIXED,
    ACCEPTED,
    /** The same ranges still differ, and another finding now tells of them. */
    SUPERSEDED,
    /** The configuration ignores its code, or all time before its ranges end. */
    IGNORED,
    /** Its view was dropped, renamed, hidden or excluded, or its server left the configuration. */
    UNWATCHED
}
