/** The command line. */
@NullMarked
package io.mvwatch.agent.cli;

import org.jspecify.annotations.NullMarked;
