/** Whether refreshable views run, on time, and leave what they should. */
@NullMarked
package io.mvwatch.checks.check.refresh;

import org.jspecify.annotations.NullMarked;
