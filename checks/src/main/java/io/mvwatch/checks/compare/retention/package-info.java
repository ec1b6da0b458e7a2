/** Says for each range of history whether the source and the target still hold all their rows. */
@NullMarked
package io.mvwatch.checks.compare.retention;

import org.jspecify.annotations.NullMarked;
