/** Notifications: a stored outbox, and the webhook, Slack and e-mail senders that drain it. */
@NullMarked
package io.mvwatch.alerting.notify;

import org.jspecify.annotations.NullMarked;
