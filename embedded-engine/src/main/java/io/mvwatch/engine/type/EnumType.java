package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Enum8 or Enum16; the members are kept in the order of their values. */
public record EnumType(int bits, List<Member> members) implements DataType {
    /** One name and the number that is stored for it. */
    public record Member(String name, int value) {}

    public EnumType {
        members =
                members.stream().sorted(Comparator.comparingInt(Member::value)).toList();
        if (members.isEmpty()) {
            throw new ExecutionException("An Enum needs at least one member");
        }
        Set<String> names = new HashSet<>();
        Set<Integer> values = new HashSet<>();
        for (Member member : members) {
            if (!names.add(member.name()) || !values.add(member.value())) {
                throw new ExecutionException("The Enum member '" + member.name() + "' repeats a name or a value");
            }
            if (IntegerType.of(bits, true).wrap(member.value()) != member.value()) {
                throw new ExecutionException("The value " + member.value() + " does not fit Enum" + bits);
            }
        }
    }

    public Optional<String> nameOf(long value) {
        for (Member member : members) {
            if (member.value() == value) {
                return Optional.of(member.name());
            }
        }
        return Optional.empty();
    }

    public OptionalLong valueOf(String name) {
        for (Member member : members) {
            if (member.name().equals(name)) {
                return OptionalLong.of(member.value());
            }
        }
        return OptionalLong.empty();
    }

    @Override
    public Layout layout() {
        return Layout.LONG;
    }

    @Override
    public String toString() {
        return members.stream()
                .map(member -> TypeNames.string(member.name()) + " = " + member.value())
                .collect(Collectors.joining(", ", "Enum" + bits + "(", ")"));
    }
}
