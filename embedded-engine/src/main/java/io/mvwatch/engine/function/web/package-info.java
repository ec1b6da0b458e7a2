/** Functions of URLs, IP addresses and UUIDs. */
@NullMarked
package io.mvwatch.engine.function.web;

import org.jspecify.annotations.NullMarked;
