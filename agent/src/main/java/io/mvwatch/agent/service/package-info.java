/** The running agent: its schedules, and the wiring of audits to history and dashboard. */
@NullMarked
package io.mvwatch.agent.service;

import org.jspecify.annotations.NullMarked;
