package dev.baton.console.web;

import static j2html.TagCreator.each;

import com.google.common.base.CharMatcher;
import dev.baton.console.http.Parameters;
import j2html.tags.DomContent;
import java.util.List;

/**
 * Takes a page's other parameters through a filter's form. A browser changes the line breaks and zero characters in a field,
 * so parameters that have any travel encoded in one field, and are unpacked on arrival.
 */
final class KeptParameters {
    private static final String PACKED = "kept";
    private static final CharMatcher CHANGED_IN_FORMS = CharMatcher.anyOf("\r\n\0");

    private KeptParameters() {}

    static DomContent hiddenFields(Parameters parameters) {
        boolean needsPacking = parameters.names().stream()
                .flatMap(name -> parameters.all(name).stream())
                .anyMatch(CHANGED_IN_FORMS::matchesAnyOf);
        return needsPacking
                ? Frame.hidden(PACKED, parameters.encode())
                : each(parameters.names(), name -> each(parameters.all(name), value -> Frame.hidden(name, value)));
    }

    static Parameters unpack(Parameters query) {
        Parameters packed = Parameters.parse(query.first(PACKED).orElse(""));
        Parameters all = query.with(PACKED, List.of());
        for (String name : packed.names()) {
            all = all.with(name, packed.all(name));
        }
        return all;
    }
}
