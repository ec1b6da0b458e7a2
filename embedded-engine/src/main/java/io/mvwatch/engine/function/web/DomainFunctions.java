package io.mvwatch.engine.function.web;

import com.google.common.net.InternetDomainName;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.string.Latin1;
import java.util.List;
import java.util.regex.Pattern;

/** The part of a host name that its owner registered. */
public final class DomainFunctions {
    /** Suffixes of two labels that are in every edition of the public suffix list, and so in ClickHouse's. */
    private static final Pattern SETTLED_SUFFIX = Pattern.compile(
            "(co|org|ac|gov)\\.(uk|nz|za|in|il)|(co|ne|or|ac)\\.(jp|kr)|(com|net|org|edu|gov)\\.(au|br|cn|tr|ar|tw|hk|sg|ua|pl)");

    private DomainFunctions() {}

    public static void declare(Family family) {
        family.add("cutToFirstSignificantSubdomain", call -> Latin1.mapping(call, DomainFunctions::registered));
        family.add(
                "firstSignificantSubdomain",
                call -> Latin1.mapping(call, url -> registered(url).replaceFirst("\\..*", "")));
    }

    private static String registered(String url) {
        String host = UrlFunctions.host(url).replaceFirst("^www\\.", "");
        if (host.isEmpty()) {
            return "";
        }
        List<String> labels = List.of(host.split("\\.", -1));
        if (labels.size() < 2 || labels.contains("")) {
            throw new UnsupportedException("the significant subdomain of '" + host + "'");
        }
        String lastTwo = String.join(".", labels.subList(labels.size() - 2, labels.size()));
        if (labels.size() > 2 && SETTLED_SUFFIX.matcher(lastTwo).matches()) {
            return labels.get(labels.size() - 3) + "." + lastTwo;
        } else if (labels.size() > 2
                && InternetDomainName.isValid(lastTwo)
                && InternetDomainName.from(lastTwo).isPublicSuffix()) {
            throw new UnsupportedException("the significant subdomain under the public suffix " + lastTwo);
        }
        return lastTwo;
    }
}
