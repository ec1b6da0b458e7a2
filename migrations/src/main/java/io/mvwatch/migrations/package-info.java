/** Runs migrations on the reference engine, and reports what the new ones would break. */
@NullMarked
package io.mvwatch.migrations;

import org.jspecify.annotations.NullMarked;
