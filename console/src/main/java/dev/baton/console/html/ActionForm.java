package dev.baton.console.html;

import static j2html.TagCreator.div;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.span;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.console.http.Parameters;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;

/**
 * The controls that start a change. They all belong to one form in the page's frame, which has the browser's CSRF token.
 * So a page's content is the same for everyone, and can be shared.
 */
public final class ActionForm {
    /** The form's id. */
    public static final String ID = "action-form";

    /** The parameter in which a button says under which name its action wants the ticked rows. */
    private static final String SELECTION = "selection";

    private static final String SELECTED = "selected";

    private ActionForm() {}

    public static DomContent button(String label, Link action, Tone tone) {
        return TagCreator.button(label)
                .withClass(tone.on("button"))
                .attr("form", ID)
                .attr("formaction", action.href());
    }

    /** Returns a button whose action gets the keys of the ticked rows as the values of a parameter. */
    public static DomContent selectionButton(String label, Link action, String parameter, Tone tone) {
        return button(label, action.with(SELECTION, parameter), tone);
    }

    /**
     * Returns an action's parameters: those of its button, and the ticked rows if the button is for them.
     *
     * @throws IllegalArgumentException if it is, and none is ticked
     */
    public static Parameters parameters(Parameters query, Parameters form) {
        return query.first(SELECTION)
                .map(parameter -> query.with(SELECTION, List.of()).with(parameter, selectedKeys(form)))
                .orElse(query);
    }

    private static List<String> selectedKeys(Parameters form) {
        if (form.all(SELECTED).isEmpty()) {
            throw new IllegalArgumentException("No row is selected");
        }
        return form.all(SELECTED).stream()
                .map(key -> URLDecoder.decode(key, UTF_8))
                .toList();
    }

    /** The key is encoded, since a browser would change its line breaks. */
    static DomContent checkbox(String key) {
        return input().withType("checkbox")
                .withName(SELECTED)
                .withValue(URLEncoder.encode(key, UTF_8))
                .attr("form", ID)
                .attr("aria-label", "Select " + Formats.visible(key));
    }

    static DomContent selectionBar(List<DomContent> buttons) {
        DomContent all = input().withType("checkbox").withClass("select-all").attr("aria-label", "Select all rows");
        return div(label(all, span("Select all").withClass("selection-count")))
                .with(buttons)
                .withClass("selection-bar");
    }
}
