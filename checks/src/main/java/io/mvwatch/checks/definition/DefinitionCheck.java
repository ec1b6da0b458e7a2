package io.mvwatch.checks.definition;

import io.mvwatch.checks.finding.Suspicion;
import java.util.List;

/** Looks for one kind of flaw in a view whose query could be parsed and whose target exists. */
interface DefinitionCheck {
    List<Suspicion> check(Subject subject);
}
