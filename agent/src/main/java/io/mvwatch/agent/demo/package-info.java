/** The shop that the demo audits. */
@NullMarked
package io.mvwatch.agent.demo;

import org.jspecify.annotations.NullMarked;
