/** What an audit says: plain records that every report, page and metric is made from. */
@NullMarked
package io.mvwatch.checks.finding;

import org.jspecify.annotations.NullMarked;
