/** ClickHouse's data types, their names and the rules that combine them. */
@NullMarked
package io.mvwatch.engine.type;

import org.jspecify.annotations.NullMarked;
