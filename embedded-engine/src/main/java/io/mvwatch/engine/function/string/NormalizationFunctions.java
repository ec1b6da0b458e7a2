package io.mvwatch.engine.function.string;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Trait;
import java.text.Normalizer;
import java.util.Locale;

/** The functions that bring strings that look or sound alike into one form. */
public final class NormalizationFunctions {
    private static final int SOUNDEX_LENGTH = 4;

    /** For each letter its digit; 0 for one that only parts two consonants. */
    private static final String SOUNDEX_DIGITS = "01230120022455012623010202";

    private NormalizationFunctions() {}

    public static void declare(Family family) {
        family.add("soundex", call -> Latin1.mapping(call, NormalizationFunctions::soundex))
                .with(Trait.CASE_INSENSITIVE);
        for (Normalizer.Form form : Normalizer.Form.values()) {
            family.add(
                    "normalizeUTF8" + form,
                    call -> Texts.mapping(call, text -> Bytes.of(Normalizer.normalize(Texts.decode(text), form))));
        }
    }

    private static String soundex(String text) {
        String letters = text.replaceAll("[^A-Za-z]", "").toUpperCase(Locale.ROOT);
        if (text.isEmpty()) {
            return "0".repeat(SOUNDEX_LENGTH);
        } else if (letters.isEmpty()) {
            throw new UnsupportedException("soundex of a text without letters");
        }
        StringBuilder code = new StringBuilder().append(letters.charAt(0));
        char last = SOUNDEX_DIGITS.charAt(letters.charAt(0) - 'A');
        for (int index = 1; index < letters.length() && code.length() < SOUNDEX_LENGTH; index++) {
            char digit = SOUNDEX_DIGITS.charAt(letters.charAt(index) - 'A');
            if (digit > '0' && digit != last) {
                code.append(digit);
            }
            last = digit;
        }
        return code + "0".repeat(SOUNDEX_LENGTH - code.length());
    }
}
