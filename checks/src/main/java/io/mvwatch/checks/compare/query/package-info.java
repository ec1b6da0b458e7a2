/** Compares expected with actual rows: one SQL text, run by the server or by the reference engine. */
@NullMarked
package io.mvwatch.checks.compare.query;

import org.jspecify.annotations.NullMarked;
