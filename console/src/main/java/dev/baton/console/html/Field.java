package dev.baton.console.html;

import static j2html.TagCreator.each;
import static j2html.TagCreator.input;
import static j2html.TagCreator.option;
import static j2html.TagCreator.select;
import static j2html.TagCreator.span;

import j2html.TagCreator;
import j2html.tags.DomContent;
import java.util.List;

/**
 * Something that the user types or chooses, in a filter or before a change.
 *
 * @param name the parameter that takes the value
 * @param example what is shown while it is empty
 * @param choices empty for free text
 */
public record Field(String name, String label, String example, String initial, List<Choice> choices) {
    /** One of the values that a field offers. */
    public record Choice(String value, String label) {}

    public static Field text(String name, String label, String example) {
        return new Field(name, label, example, "", List.of());
    }

    public static Field choice(String name, String label, List<Choice> choices) {
        return new Field(name, label, "", "", List.copyOf(choices));
    }

    /** Returns a copy that holds a value at first. */
    public Field withInitial(String value) {
        return new Field(name, label, example, value, choices);
    }

    public DomContent render() {
        DomContent control = choices.isEmpty()
                ? input().withType("text")
                        .withName(name)
                        .withValue(initial)
                        .withPlaceholder(example)
                        .attr("autocomplete", "off")
                        .attr("autocapitalize", "off")
                        .attr("spellcheck", "false")
                : select(each(
                                choices,
                                choice -> option(choice.label)
                                        .withValue(choice.value)
                                        .withCondSelected(choice.value.equals(initial))))
                        .withName(name);
        return TagCreator.label(span(label), control).withClass("field");
    }
}
