/** The names in a server, the views among them, and the way of an insert through the views. */
@NullMarked
package io.mvwatch.engine.view;

import org.jspecify.annotations.NullMarked;
