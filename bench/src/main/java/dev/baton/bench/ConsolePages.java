package dev.baton.bench;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.console.Console;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import java.net.URLEncoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds one page of each sort that a console has, by following its links and filling in its searches. */
final class ConsolePages {
    private static final int OK = 200;
    private static final String SEARCH_TEXT = "77";
    private static final Pattern LINK = Pattern.compile("<a [^>]*href=\"\\./([^\"#]*)");
    private static final Pattern SEARCH =
            Pattern.compile("(?s)<form action=\"\\./([^\"]*)\"[^>]*role=\"search\".*?</form>");
    private static final Pattern INPUT = Pattern.compile("<input [^>]*>");

    /** A cursor, or one of many things that are alike. */
    private static final Pattern ANY_OF_MANY = Pattern.compile("(?<=[?&]after=)[^&]*|(?<==)[^&]*[\\d%+][^&]*");

    private record Address(String text, boolean isSearch) {}

    private ConsolePages() {}

    /** Returns each address by its sort, in which an ellipsis stands for a value that makes no difference. */
    static Map<String, String> find(Console console) {
        Map<String, String> pages = new TreeMap<>();
        Set<String> seen = new HashSet<>(Set.of(""));
        Deque<Address> toVisit = new ArrayDeque<>(Set.of(new Address("", false)));
        while (!toVisit.isEmpty()) {
            Address address = toVisit.remove();
            ConsoleResponse response = get(console, address.text);
            // A form may ask for an id or a time, which the search text is not.
            verify(response.status() == OK || address.isSearch, "%s gives %s", address.text, response.status());
            if (response.status() == OK) {
                pages.put(sortOf(address.text), address.text);
                if (!address.isSearch) {
                    addressesIn(new String(response.body(), UTF_8))
                            .filter(next -> seen.add(sortOf(next.text)))
                            .forEach(toVisit::add);
                }
            }
        }
        return pages;
    }

    static ConsoleResponse get(Console console, String address) {
        int query = address.indexOf('?');
        return console.handle(ConsoleRequest.builder("GET", "/" + (query < 0 ? address : address.substring(0, query)))
                .query(query < 0 ? "" : address.substring(query + 1))
                .build());
    }

    /** Returns a page's HTML, and fails unless it is what was asked for. */
    static String read(Console console, String address) {
        ConsoleResponse response = get(console, address);
        verify(response.status() == OK, "%s gives %s", address, response.status());
        return new String(response.body(), UTF_8);
    }

    private static String sortOf(String address) {
        return ANY_OF_MANY.matcher(address).replaceAll("…");
    }

    private static Stream<Address> addressesIn(String html) {
        return Stream.concat(
                LINK.matcher(html)
                        .results()
                        .map(link -> new Address(link.group(1).replace("&amp;", "&"), false)),
                SEARCH.matcher(html).results().map(form -> new Address(filledIn(form.group(1), form.group()), true)));
    }

    /** Types into a form's first field. */
    private static String filledIn(String path, String form) {
        StringJoiner address = new StringJoiner("&", path + "?", "");
        boolean hasTyped = false;
        for (String input :
                INPUT.matcher(form).results().map(MatchResult::group).toList()) {
            if (attribute(input, "type").equals("hidden")) {
                address.add(attribute(input, "name") + "=" + URLEncoder.encode(attribute(input, "value"), UTF_8));
            } else if (!hasTyped) {
                address.add(attribute(input, "name") + "=" + SEARCH_TEXT);
                hasTyped = true;
            }
        }
        return address.toString();
    }

    private static String attribute(String tag, String name) {
        Matcher value = Pattern.compile(" " + name + "=\"([^\"]*)").matcher(tag);
        return value.find() ? requireNonNull(value.group(1)) : "";
    }
}
