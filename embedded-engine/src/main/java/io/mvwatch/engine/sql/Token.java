package io.mvwatch.engine.sql;

import java.util.Locale;
import java.util.Set;

/** One token: its unescaped text, and where it stands in the source. */
record Token(Kind kind, String text, int start, int end) {

    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL,
        /** Text that is no token, which only the splitting of a script gets to see. */
        INVALID,
        END
    }

    /** Whether this is the given symbol, or the given keyword in any case. */
    boolean is(String keywordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(keywordOrSymbol);
    }

    boolean isAny(Set<String> keywordsOrSymbols) {
        return keywordsOrSymbols.contains(keyword());
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** The symbol or the word in upper case; empty for anything else. */
    String keyword() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
    }
}
