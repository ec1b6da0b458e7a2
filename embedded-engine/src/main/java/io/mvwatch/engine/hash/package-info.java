/** The hashes that ClickHouse has in a form of its own, so that no library gives the same bits. */
@NullMarked
package io.mvwatch.engine.hash;

import org.jspecify.annotations.NullMarked;
