/** Signs of trouble in a server's logs, parts and disks. */
@NullMarked
package io.mvwatch.checks.check.system;

import org.jspecify.annotations.NullMarked;
