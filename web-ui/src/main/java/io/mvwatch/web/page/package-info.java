/** The dashboard's pages. Their links are relative, so they work under any path prefix. */
@NullMarked
package io.mvwatch.web.page;

import org.jspecify.annotations.NullMarked;
