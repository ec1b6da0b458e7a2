package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.check.DefinitionIssue;
import java.util.List;

/** Looks for one kind of flaw in a view whose query could be parsed and whose target exists. */
interface DefinitionRule {
    List<DefinitionIssue> check(ViewContext context);
}
