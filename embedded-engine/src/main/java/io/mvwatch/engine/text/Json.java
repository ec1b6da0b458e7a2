package io.mvwatch.engine.text;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON value as ClickHouse's parser sees it: an object keeps the order of its members and their repeated names. */
public sealed interface Json {
    /** What JSONType calls it. */
    String kind();

    record Null() implements Json {
        @Override
        public String kind() {
            return "Null";
        }
    }

    record Truth(boolean value) implements Json {
        @Override
        public String kind() {
            return "Bool";
        }
    }

    record Whole(BigInteger value) implements Json {
        @Override
        public String kind() {
            return value.bitLength() < Long.SIZE ? "Int64" : "UInt64";
        }
    }

    record Real(double value) implements Json {
        @Override
        public String kind() {
            return "Double";
        }
    }

    record Text(String value) implements Json {
        @Override
        public String kind() {
            return "String";
        }
    }

    /** An array, or an object with one name for each item. */
    record Container(boolean isObject, List<String> names, List<Json> items) implements Json {
        @Override
        public String kind() {
            return isObject ? "Object" : "Array";
        }

        @Nullable
        public Json member(String name) {
            int index = names.indexOf(name);
            return index < 0 ? null : items.get(index);
        }

        /** The item at a position that counts from one, or back from the end. */
        @Nullable
        public Json item(long position) {
            return position == 0 || position > items.size() || position < -items.size()
                    ? null
                    : items.get((int) (position > 0 ? position - 1 : items.size() + position));
        }
    }
}
