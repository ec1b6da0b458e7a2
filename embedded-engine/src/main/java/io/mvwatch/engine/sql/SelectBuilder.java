package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Select}, or a changed copy of one. */
public final class SelectBuilder {
    private List<Select.With> with = List.of();
    private boolean distinct;
    private List<Expression> items = List.of();
    private @Nullable Relation from;
    private @Nullable Expression prewhere;
    private @Nullable Expression where;
    private Select.@Nullable GroupBy groupBy;
    private @Nullable Expression having;
    private List<Window.Named> windows = List.of();
    private @Nullable Expression qualify;
    private List<OrderItem> orderBy = List.of();
    private @Nullable List<Setting> interpolate;
    private Select.@Nullable Limit limitBy;
    private Select.@Nullable Limit limit;
    private List<Setting> settings = List.of();

    SelectBuilder() {}

    SelectBuilder(Select select) {
        with = select.with();
        distinct = select.distinct();
        items = select.items();
        from = select.from();
        prewhere = select.prewhere();
        where = select.where();
        groupBy = select.groupBy();
        having = select.having();
        windows = select.windows();
        qualify = select.qualify();
        orderBy = select.orderBy();
        interpolate = select.interpolate();
        limitBy = select.limitBy();
        limit = select.limit();
        settings = select.settings();
    }

    public SelectBuilder with(List<Select.With> value) {
        with = List.copyOf(value);
        return this;
    }

    public SelectBuilder distinct(boolean value) {
        distinct = value;
        return this;
    }

    public SelectBuilder items(List<Expression> value) {
        items = List.copyOf(value);
        return this;
    }

    public SelectBuilder from(@Nullable Relation value) {
        from = value;
        return this;
    }

    public SelectBuilder prewhere(@Nullable Expression value) {
        prewhere = value;
        return this;
    }

    public SelectBuilder where(@Nullable Expression value) {
        where = value;
        return this;
    }

    public SelectBuilder groupBy(Select.@Nullable GroupBy value) {
        groupBy = value;
        return this;
    }

    public SelectBuilder having(@Nullable Expression value) {
        having = value;
        return this;
    }

    public SelectBuilder windows(List<Window.Named> value) {
        windows = List.copyOf(value);
        return this;
    }

    public SelectBuilder qualify(@Nullable Expression value) {
        qualify = value;
        return this;
    }

    public SelectBuilder orderBy(List<OrderItem> value) {
        orderBy = List.copyOf(value);
        return this;
    }

    public SelectBuilder interpolate(@Nullable List<Setting> value) {
        interpolate = value;
        return this;
    }

    public SelectBuilder limitBy(Select.@Nullable Limit value) {
        limitBy = value;
        return this;
    }

    public SelectBuilder limit(Select.@Nullable Limit value) {
        limit = value;
        return this;
    }

    public SelectBuilder settings(List<Setting> value) {
        settings = List.copyOf(value);
        return this;
    }

    public Select build() {
        return new Select(
                with,
                distinct,
                items,
                from,
                prewhere,
                where,
                groupBy,
                having,
                windows,
                qualify,
                orderBy,
                interpolate,
                limitBy,
                limit,
                settings);
    }
}
