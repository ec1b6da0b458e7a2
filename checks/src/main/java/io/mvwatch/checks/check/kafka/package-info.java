/** Whether Kafka tables consume, how far behind they are, and whether their targets hold what the topic does. */
@NullMarked
package io.mvwatch.checks.check.kafka;

import org.jspecify.annotations.NullMarked;
