/** The YAML configuration: read strictly, with every error at its line. */
@NullMarked
package io.mvwatch.agent.config;

import org.jspecify.annotations.NullMarked;
