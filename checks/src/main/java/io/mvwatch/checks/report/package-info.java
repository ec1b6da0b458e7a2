/** Writes an audit out for people and programs. */
@NullMarked
package io.mvwatch.checks.report;

import org.jspecify.annotations.NullMarked;
