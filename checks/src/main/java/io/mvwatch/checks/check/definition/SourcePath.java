package io.mvwatch.checks.check.definition;

import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The SELECTs through which an inserted block passes. */
final class SourcePath {
    private SourcePath() {}

    /** Outermost first: each is the leftmost input of the one before. Of a UNION, only the first branch. */
    static List<Query> levels(Query query) {
        List<Query> levels = new ArrayList<>();
        Map<String, Query> named = new HashMap<>();
        Query level = query;
        while (level != null) {
            levels.add(level);
            Select select = first(level);
            for (Select.With with : select.with()) {
                if (with instanceof Select.WithQuery each) {
                    named.put(each.name(), each.query());
                }
            }
            Relation input = select.from() == null ? null : Queries.leftmost(select.from());
            if (input instanceof Relation.Derived derived) {
                level = derived.query();
            } else {
                level = input instanceof Relation.Table table && !table.name().isQualified()
                        ? named.remove(table.name().name())
                        : null;
            }
        }
        return levels;
    }

    static Select first(Query level) {
        return Queries.branches(level).get(0);
    }

    static List<Relation.Join> joins(Query query) {
        List<Relation.Join> joins = new ArrayList<>();
        for (Query level : levels(query)) {
            Relation relation = first(level).from();
            while (relation != null) {
                if (relation instanceof Relation.Join join) {
                    joins.add(join);
                    relation = join.left();
                } else {
                    relation = relation instanceof Relation.ArrayJoin join ? join.input() : null;
                }
            }
        }
        return joins;
    }
}
