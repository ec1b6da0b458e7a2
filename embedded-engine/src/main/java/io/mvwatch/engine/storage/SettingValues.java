package io.mvwatch.engine.storage;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;

/** Reads the value of a setting in any of the spellings that ClickHouse takes. */
public final class SettingValues {
    private SettingValues() {}

    /** A count or a flag. */
    public static long number(Setting setting) {
        if (setting.value() instanceof Literal.Whole whole && whole.value().signum() >= 0) {
            return whole.value().bitLength() < Long.SIZE ? whole.value().longValue() : Long.MAX_VALUE;
        } else if (setting.value() instanceof Literal.Bool flag) {
            return flag.value() ? 1 : 0;
        } else if (setting.value() instanceof Literal.Real real && real.value() >= 0) {
            return (long) real.value();
        } else if (setting.value() instanceof Literal.Text text && text.value().matches("\\d{1,18}|true|false")) {
            return number(new Setting(setting.name(), Sql.expression(text.value())));
        }
        throw new UnsupportedException("the value " + Sql.print(setting.value()) + " of the setting " + setting.name());
    }
}
