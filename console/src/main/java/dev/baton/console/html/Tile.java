package dev.baton.console.html;

import static j2html.TagCreator.a;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;

/** One figure, large, with its label. */
public record Tile(String label, DomContent value, Tone tone, String remark, Optional<Link> link) {
    public static Tile of(String label, long value) {
        return of(label, Formats.number(value));
    }

    public static Tile of(String label, String value) {
        return of(label, text(value));
    }

    public static Tile of(String label, DomContent value) {
        return new Tile(label, value, Tone.NEUTRAL, "", Optional.empty());
    }

    /** Returns tiles side by side. */
    public static DomContent row(Tile... tiles) {
        return row(List.of(tiles));
    }

    public static DomContent row(List<Tile> tiles) {
        return div(each(tiles, Tile::render)).withClass("tiles");
    }

    public Tile withTone(Tone newTone) {
        return new Tile(label, value, newTone, remark, link);
    }

    /** Returns a copy with a few words below the figure. */
    public Tile withRemark(String words) {
        return new Tile(label, value, tone, words, link);
    }

    public Tile withLink(Link target) {
        return new Tile(label, value, tone, remark, Optional.of(target));
    }

    private DomContent render() {
        DomContent parts = each(
                span(label).withClass("tile-label"),
                span(value).withClass("tile-value"),
                remark.isEmpty() ? Components.NOTHING : span(remark).withClass("tile-remark"));
        return link.isPresent()
                ? a(parts).withHref(link.get().href()).withClass(tone.on("tile"))
                : div(parts).withClass(tone.on("tile"));
    }
}
