/** Who may ask the dashboard what. */
@NullMarked
package io.mvwatch.web.guard;

import org.jspecify.annotations.NullMarked;
