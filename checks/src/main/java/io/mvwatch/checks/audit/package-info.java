/** The entry point of this module: surveys servers, audits their targets and reports on their views. */
@NullMarked
package io.mvwatch.checks.audit;

import org.jspecify.annotations.NullMarked;
