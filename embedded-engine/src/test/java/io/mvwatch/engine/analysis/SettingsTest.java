package io.mvwatch.engine.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.engine.Engine;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Keeps the two lists of settings in step with {@code system.settings}. */
class SettingsTest {
    private static final List<Setting> DEFAULTS = SandboxExtension.shared()
            .query("SELECT name, hex(default) FROM system.settings", "TSV")
            .lines()
            .map(line -> line.split("\t", 2))
            .map(parts ->
                    new Setting(parts[0], Literal.Text.ofBytes(HexFormat.of().parseHex(parts[1]))))
            .toList();

    @Test
    void everySettingOfTheServerIsAcceptedAtItsDefault() {
        assertThat(DEFAULTS).hasSizeGreaterThan(1000).allSatisfy(QuerySettings::check);
    }

    @Test
    void aSettingThatChangesResultsIsDeclinedAtAnotherValue() {
        assertThat(DEFAULTS.stream().filter(QuerySettings::changesResults))
                .hasSizeGreaterThan(200)
                .allSatisfy(setting -> assertThatThrownBy(
                                () -> QuerySettings.check(new Setting(setting.name(), Literal.of("other"))))
                        .isInstanceOf(UnsupportedException.class));
    }

    @Test
    void aSettingOfALaterVersionIsDeclinedAndOneOfTheUsersOwnIsNot() {
        assertThatThrownBy(() -> new Engine().execute("SET not_invented_yet = 1"))
                .isInstanceOf(UnsupportedException.class);
        assertThatCode(() -> new Engine().execute("SET SQL_tenant = 'a'")).doesNotThrowAnyException();
    }
}
