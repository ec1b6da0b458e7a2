/** What every aggregate is built from: its call, and the states of its groups. */
@NullMarked
package io.mvwatch.engine.aggregate.state;

import org.jspecify.annotations.NullMarked;
