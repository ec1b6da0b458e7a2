/** Functions of strings, which are bytes unless a name says UTF8. */
@NullMarked
package io.mvwatch.engine.function.string;

import org.jspecify.annotations.NullMarked;
