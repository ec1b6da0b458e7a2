/** ClickHouse's binary forms of numbers, strings and values, which states and the Native format are made of. */
@NullMarked
package io.mvwatch.engine.binary;

import org.jspecify.annotations.NullMarked;
