package dev.baton.console.html;

import static j2html.TagCreator.a;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.header;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;

import dev.baton.ConnectionState;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.util.List;

/** The small parts of a page. {@link Table}, {@link Tile}, {@link Chart} and {@link Field} are the larger ones. */
public final class Components {
    /** Stands where there is nothing to show. */
    public static final DomContent NOTHING = text("");

    /** A block of code is cut here, so that a page stays small whatever is stored. */
    private static final int MOST_CODE_CHARACTERS = 64 * 1024;

    private static final int EXCERPT_CHARACTERS = 120;

    private Components() {}

    /** One of the views of an object. */
    public record Tab(String label, Link link, boolean isCurrent, String count) {
        public Tab(String label, Link link, boolean isCurrent) {
            this(label, link, isCurrent, "");
        }

        public Tab(String label, Link link, boolean isCurrent, long count) {
            this(label, link, isCurrent, Formats.number(count));
        }
    }

    /** One line of {@link #facts}. */
    public record Fact(String label, DomContent value) {
        public Fact(String label, String value) {
            this(label, text(value));
        }
    }

    /** Returns a link whose text is a user's name for something. */
    public static DomContent link(Link target, String name) {
        return a(Formats.name(name)).withHref(target.href());
    }

    /** Returns a state in a word or two. */
    public static DomContent badge(Tone tone, String words) {
        return span(words).withClass(tone.on("badge"));
    }

    public static DomContent connectionBadge(ConnectionState.Status status) {
        return switch (status) {
            case CONNECTED -> badge(Tone.GOOD, "Connected");
            case DEGRADED -> badge(Tone.WARNING, "Degraded");
            case DOWN -> badge(Tone.BAD, "Down");
        };
    }

    /** Returns text that matters less. */
    public static DomContent muted(String words) {
        return span(words).withClass("muted");
    }

    /** Returns a line with a smaller one below it, as for a table's cell. */
    public static DomContent twoLines(DomContent first, DomContent second) {
        return div(div(first), div(second).withClass("second-line"));
    }

    /** Returns small things side by side, such as badges or buttons. */
    public static DomContent inline(DomContent... parts) {
        return div(parts).withClass("inline");
    }

    /** Returns a box with a heading. */
    public static DomContent card(String heading, DomContent... content) {
        return cardWithTools(heading, NOTHING, content);
    }

    /** Returns a box with a heading, and buttons or a remark beside that. */
    public static DomContent cardWithTools(String heading, DomContent tools, DomContent... content) {
        return section(header(h2(heading), div(tools).withClass("inline")))
                .with(content)
                .withClass("card")
                .attr("data-key", heading);
    }

    /** Returns cards or charts side by side, where the window is wide enough. */
    public static DomContent columns(DomContent... parts) {
        return div(parts).withClass("columns");
    }

    /** Returns a sentence that stands out: the answer to the page's question, or a warning. */
    public static DomContent notice(Tone tone, String headline, DomContent... explanation) {
        return div(strong(headline), div(explanation)).withClass(tone.on("notice"));
    }

    /** Returns what stands in place of an empty list. The hint says how something would come to be there. */
    public static DomContent empty(String headline, String hint) {
        return div(strong(headline), p(hint)).withClass("empty");
    }

    /** Returns labelled values, one to a line. */
    public static DomContent facts(List<Fact> facts) {
        return dl(each(facts, fact -> div(dt(fact.label), dd(fact.value)))).withClass("facts");
    }

    /** Returns links to the views of an object. */
    public static DomContent tabs(List<Tab> tabs) {
        return nav(each(tabs, Components::tab)).withClass("tabs").attr("aria-label", "Views");
    }

    private static DomContent tab(Tab tab) {
        return a(
                        text(tab.label),
                        tab.count.isEmpty() ? NOTHING : span(tab.count).withClass("count"))
                .withHref(tab.link.href())
                .condAttr(tab.isCurrent, "aria-current", "page");
    }

    /** Returns a bar that shows how much of something is used. Put the numbers beside it. */
    public static DomContent meter(Tone tone, long used, long capacity) {
        return tag("progress")
                .withClass(tone.on("meter"))
                .attr("value", Math.max(0, Math.min(used, capacity)))
                .attr("max", Math.max(1, capacity))
                .attr("aria-label", Formats.number(used) + " of " + Formats.number(capacity));
    }

    /** Returns content that opens on a click, and stays open while the page refreshes. */
    public static DomContent expandable(String label, DomContent... content) {
        return details(summary(label)).with(content);
    }

    /** Returns a block of text such as a stack trace. A payload goes through {@code Visit.payload} instead. */
    public static DomContent codeBlock(String content) {
        String shown = cut(content, MOST_CODE_CHARACTERS);
        DomContent block = pre(TagCreator.code(shown)).withClass("code").attr("tabindex", "0");
        return shown.length() == content.length()
                ? block
                : div(
                        block,
                        p(muted("Cut after " + Formats.count(shown.length(), "character") + " of "
                                + Formats.number(content.length()) + ". The command line prints it whole.")));
    }

    /** Returns the start of a text on one line, as for a table's cell. */
    public static DomContent excerpt(String content) {
        String shown = cut(content, EXCERPT_CHARACTERS);
        String line = Formats.visible(shown.replaceAll("\\s+", " "));
        return TagCreator.code(line + (shown.length() < content.length() ? "…" : ""))
                .withClass("excerpt");
    }

    private static String cut(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }
}
