package io.mvwatch.engine.function.web;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.string.Latin1;
import io.mvwatch.engine.function.string.Texts;
import io.mvwatch.engine.type.Types;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of URLs. Like ClickHouse's, these functions look for marks and validate next to nothing. */
public final class UrlFunctions {
    private static final Pattern PROTOCOL = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]*):.{3}");
    private static final Pattern SCHEME =
            Pattern.compile("//|[^\\x00-\\x2A,/:-@\\[-`{-~][^ \\t<>%{}|\\\\^~\\[\\];/?:@&=+]{0,14}://");
    private static final String NOT_IN_HOST = " \t<>%{}|\\^~[];=&";

    private UrlFunctions() {}

    public static void declare(Family family) {
        Map<String, UnaryOperator<String>> parts = new LinkedHashMap<>();
        parts.put("protocol", url -> {
            Matcher protocol = PROTOCOL.matcher(url);
            return protocol.lookingAt() ? protocol.group(1) : "";
        });
        parts.put("domain", UrlFunctions::host);
        parts.put("domainWithoutWWW", url -> host(url).replaceFirst("^www\\.", ""));
        parts.put("topLevelDomain", url -> {
            String host = host(url).replaceFirst("\\.$", "");
            String last = host.substring(host.lastIndexOf('.') + 1);
            return !host.contains(".") || last.isEmpty() || last.charAt(0) <= '9' ? "" : last;
        });
        parts.put("path", url -> before(fullPath(url), "?#"));
        parts.put("pathFull", UrlFunctions::fullPath);
        parts.put("queryString", url -> before(after(url, "?"), "#"));
        parts.put("fragment", url -> after(url, "#"));
        parts.put(
                "queryStringAndFragment",
                url -> url.contains("?")
                        ? after(url, "?")
                        : url.substring(before(url, "#").length()));
        parts.put(
                "cutQueryString",
                url -> before(url, "?")
                        + after(url, "?").substring(before(after(url, "?"), "#").length()));
        parts.put(
                "cutWWW",
                url -> url.replaceFirst("(?s)^((?:[A-Za-z][A-Za-z0-9+.-]*:)?//(?:[^:/?#]*@)?+)www\\.(?=.)", "$1"));
        parts.put("cutFragment", url -> before(url, "#"));
        parts.put("cutQueryStringAndFragment", url -> before(url, url.contains("?") ? "?" : "#"));
        parts.put("encodeURLComponent", url -> encode(url).replace("+", "%20"));
        parts.put("encodeURLFormComponent", UrlFunctions::encode);
        parts.put("decodeURLComponent", UrlFunctions::decode);
        parts.put("decodeURLFormComponent", url -> decode(url.replace('+', ' ')));
        parts.forEach((name, part) -> family.add(name, call -> Latin1.mapping(call, part)));
        family.add("port", UrlFunctions::port);
        family.add("extractURLParameter", UrlFunctions::parameter);
        family.add("cutURLParameter", UrlFunctions::withoutParameter);
        family.add(
                "extractURLParameters",
                call -> parameters(call, Pattern.compile("(?<=[?#&])[^?#&=]*=[^#&]*|(?<=[?#&])[^?#&=]*(?=[#&])")));
        family.add(
                "extractURLParameterNames",
                call -> parameters(call, Pattern.compile("(?<=[?#&])(?:([^?#&=]*)=[^#&]*|([^?#&=]*)(?=[#&]))")));
    }

    private static String before(String text, String marks) {
        int end = 0;
        while (end < text.length() && marks.indexOf(text.charAt(end)) < 0) {
            end++;
        }
        return text.substring(0, end);
    }

    private static String after(String text, String mark) {
        return text.substring(Math.min(text.length(), before(text, mark).length() + 1));
    }

    private static String fullPath(String url) {
        int slash = url.indexOf('/');
        int start = slash >= 0 && url.startsWith("//", slash) ? url.indexOf('/', slash + 2) : slash;
        return start < 0 ? "" : url.substring(start);
    }

    private static String authority(String url) {
        Matcher scheme = SCHEME.matcher(url);
        return scheme.lookingAt() ? url.substring(scheme.end()) : url;
    }

    /** A host has a dot that is not its last character. */
    static String host(String url) {
        String named = before(authority(url), ":/?#");
        String host = named.substring(named.lastIndexOf('@') + 1);
        return before(named, NOT_IN_HOST).length() < named.length() || !host.contains(".") || host.endsWith(".")
                ? ""
                : host;
    }

    private static Bound port(Call call) {
        Texts.require(call, "s");
        return Kernels.stringToLong(Types.UINT16, bytes -> {
            String url = Latin1.text(bytes);
            String digits = before(after(before(authority(url), "/?#"), ":"), "/");
            return !host(url).isEmpty()
                            && digits.matches("0*\\d{1,5}")
                            && Integer.parseInt(digits) <= Character.MAX_VALUE
                    ? Integer.parseInt(digits)
                    : 0;
        });
    }

    private static Bound parameter(Call call) {
        Texts.require(call, "ss");
        Pattern pair = Pattern.compile("[?#&]" + Pattern.quote(Latin1.text(Texts.constant(call, 1))) + "=([^&#]*)");
        return Kernels.stringToString(Types.STRING, (bytes, output) -> {
            Matcher found = pair.matcher(query(bytes));
            if (found.find()) {
                output.write(Latin1.bytes(found.group(1)));
            }
        });
    }

    private static Bound withoutParameter(Call call) {
        Texts.require(call, "ss");
        String pair = Pattern.quote(Latin1.text(Texts.constant(call, 1))) + "=[^&#]*+";
        Pattern withSeparator = Pattern.compile("(?<=[?#&])" + pair + "&|&" + pair + "(?!&)|(?<=[?#])" + pair);
        return Kernels.stringToString(Types.STRING, (bytes, output) -> {
            output.write(Latin1.bytes(before(Latin1.text(bytes), "?#")
                    + withSeparator.matcher(query(bytes)).replaceFirst("")));
        });
    }

    private static Bound parameters(Call call, Pattern piece) {
        Texts.require(call, "s");
        return Texts.splitting(
                0,
                (bytes, pieces) -> piece.matcher(query(bytes))
                        .results()
                        .forEach(found -> pieces.accept(Latin1.bytes(
                                found.groupCount() == 0
                                        ? found.group()
                                        : found.group(found.group(1) == null ? 2 : 1)))));
    }

    private static String query(Bytes bytes) {
        String url = Latin1.text(bytes);
        return url.substring(before(url, "?#").length());
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.ISO_8859_1)
                .replace("*", "%2A")
                .replace("%7E", "~");
    }

    private static String decode(String text) {
        StringBuilder decoded = new StringBuilder();
        for (int index = 0; index < text.length(); index++) {
            boolean escaped = text.charAt(index) == '%' && index + 2 < text.length();
            if (escaped
                    && HexFormat.isHexDigit(text.charAt(index + 1))
                    && HexFormat.isHexDigit(text.charAt(index + 2))) {
                decoded.append((char) HexFormat.fromHexDigits(text, index + 1, index + 3));
            } else {
                decoded.append(text, index, index + (escaped ? 3 : 1));
            }
            index += escaped ? 2 : 0;
        }
        return decoded.toString();
    }
}
