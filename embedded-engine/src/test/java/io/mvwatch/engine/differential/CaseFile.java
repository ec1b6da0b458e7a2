package io.mvwatch.engine.differential;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A file of cases under {@code src/test/resources/cases}; its README describes the format. */
record CaseFile(String name, List<Case> cases) {
    private static final String FROM = "-- from:";
    private static final Pattern ALTERNATIVES = Pattern.compile("\\$\\{(.*?)}");

    /** The files whose path under {@code cases} has a match for the pattern. */
    static List<CaseFile> matching(String pattern) throws IOException, URISyntaxException {
        Path root = Path.of(CaseFile.class.getResource("/cases").toURI());
        Predicate<String> chosen = Pattern.compile(pattern).asPredicate();
        List<CaseFile> files = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted().toList()) {
                String name = root.relativize(path).toString();
                if (name.endsWith(".sql") && chosen.test(name)) {
                    files.add(parse(name, Files.readAllLines(path)));
                }
            }
        }
        return files;
    }

    private static CaseFile parse(String name, List<String> lines) {
        List<Case> cases = new ArrayList<>();
        String from = "";
        for (int index = 0; index < lines.size(); index++) {
            String place = name + ":" + (index + 1);
            StringBuilder joined = new StringBuilder(lines.get(index).strip());
            while (index + 1 < lines.size() && lines.get(index + 1).startsWith(" ")) {
                joined.append(' ').append(lines.get(++index).strip());
            }
            String line = joined.toString();
            if (line.startsWith(FROM)) {
                from = line.equals(FROM) ? "" : "FROM" + line.substring(FROM.length());
            } else if (!line.isEmpty() && !line.startsWith("--")) {
                for (String relation : expand(from)) {
                    expand(line).forEach(text -> cases.add(Case.parse(place, text, relation)));
                }
            }
        }
        return new CaseFile(name, cases.stream().distinct().toList());
    }

    static List<String> expand(String text) {
        Matcher choice = ALTERNATIVES.matcher(text);
        if (!choice.find()) {
            return List.of(text);
        }
        return Stream.of(choice.group(1).split(" \\| ", -1))
                .flatMap(one -> expand(text.substring(0, choice.start()) + one + text.substring(choice.end())).stream())
                .toList();
    }
}
