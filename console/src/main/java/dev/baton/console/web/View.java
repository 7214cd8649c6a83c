package dev.baton.console.web;

import dev.baton.console.html.Link;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;

/** What a page shows inside the console's frame. It is shared by all who ask for the same address. */
public final class View {
    /** A page above this one. */
    record Parent(String label, Link link) {}

    final String title;
    final List<Parent> parents = new ArrayList<>();
    final List<DomContent> badges = new ArrayList<>();
    final List<DomContent> buttons = new ArrayList<>();
    final List<DomContent> content = new ArrayList<>();
    String description = "";
    boolean isLive = true;

    private View(String title) {
        this.title = title;
    }

    /** Starts a view. The title may be a user's name for something. */
    public static View titled(String title) {
        return new View(title);
    }

    /** Adds a link to the trail above the title, from the top down. */
    public View under(String label, Link link) {
        parents.add(new Parent(label, link));
        return this;
    }

    /** Sets a sentence below the title. */
    public View describedAs(String sentence) {
        description = sentence;
        return this;
    }

    /** Adds badges beside the title. */
    public View badges(DomContent... more) {
        badges.addAll(List.of(more));
        return this;
    }

    /** Adds buttons that act on the whole object. */
    public View buttons(DomContent... more) {
        buttons.addAll(List.of(more));
        return this;
    }

    /** Adds blocks, one below the other. */
    public View add(DomContent... blocks) {
        content.addAll(List.of(blocks));
        return this;
    }

    /** Keeps the browser from refreshing this page by itself, where that would be costly or of no use. */
    public View withoutRefresh() {
        isLive = false;
        return this;
    }
}
