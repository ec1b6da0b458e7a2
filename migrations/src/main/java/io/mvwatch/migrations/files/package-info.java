/** Reads migrations as projects keep them, or a server's schema, into statements. */
@NullMarked
package io.mvwatch.migrations.files;

import org.jspecify.annotations.NullMarked;
