/** What happened to views over time: findings, silences, rounds and refreshes. */
@NullMarked
package io.mvwatch.alerting.history;

import org.jspecify.annotations.NullMarked;
