/** The graph of sources, views and targets, and its drawing. */
@NullMarked
package io.mvwatch.web.lineage;

import org.jspecify.annotations.NullMarked;
