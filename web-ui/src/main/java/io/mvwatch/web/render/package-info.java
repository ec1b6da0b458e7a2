/** Templates, static files and the wording of values. */
@NullMarked
package io.mvwatch.web.render;

import org.jspecify.annotations.NullMarked;
