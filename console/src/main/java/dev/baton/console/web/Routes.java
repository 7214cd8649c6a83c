package dev.baton.console.web;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.console.html.Link;
import dev.baton.console.operator.Concern;
import dev.baton.core.store.ObjectKind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Which page or action each path leads to. It is filled once, before the first request. */
public final class Routes {
    /** A page, and the menu's entry that it belongs under. */
    record PageRoute(Section section, Function<Visit, View> view) {}

    private record Topic(ObjectKind kind, String words) {}

    private final List<Section> sections = new ArrayList<>();
    private final Map<String, PageRoute> pages = new HashMap<>();
    private final Map<String, Function<Visit, Change>> actions = new HashMap<>();
    private final Map<ObjectKind, Function<String, Link>> objectLinks = new EnumMap<>(ObjectKind.class);
    private final Map<Topic, Function<String, Link>> concernLinks = new HashMap<>();

    /** Adds an entry to the menu, with the page that it leads to. */
    public Section section(String title, String path, Function<Visit, View> view) {
        Section section = new Section(title, Link.to(path));
        sections.add(section);
        return section.page(path, view);
    }

    /** Returns the page of an object, if its kind has one. */
    public Optional<Link> linkTo(ObjectKind kind, String name) {
        return Optional.ofNullable(objectLinks.get(kind)).map(link -> link.apply(name));
    }

    /** Returns the page on which to look into a concern. */
    public Optional<Link> linkTo(Concern concern) {
        return Optional.ofNullable(concernLinks.get(new Topic(concern.kind(), concern.topic())))
                .map(link -> link.apply(concern.name()))
                .or(() -> linkTo(concern.kind(), concern.name()));
    }

    /** Returns the first page of the section with a title. */
    public Optional<Link> linkToSection(String title) {
        return sections.stream()
                .filter(section -> section.title.equals(title))
                .map(section -> section.link)
                .findFirst();
    }

    List<Section> sections() {
        return sections;
    }

    Optional<PageRoute> pageAt(String path) {
        return Optional.ofNullable(pages.get(path));
    }

    Optional<Function<Visit, Change>> actionAt(String path) {
        return Optional.ofNullable(actions.get(path));
    }

    private String unused(String path) {
        checkArgument(path.matches("[a-z-]*"), "A path is lower-case words with hyphens, but is %s", path);
        checkArgument(!pages.containsKey(path) && !actions.containsKey(path), "The path %s is taken", path);
        return path;
    }

    /** An entry of the menu, with the pages and actions under it. */
    public final class Section {
        final String title;
        final Link link;

        private Section(String title, Link link) {
            this.title = title;
            this.link = link;
        }

        /** Adds a page. Its function only reads. */
        public Section page(String path, Function<Visit, View> view) {
            pages.put(unused(path), new PageRoute(this, view));
            return this;
        }

        /** Adds an action. Its function is called to ask the question, and again before the change is made. */
        public Section action(String path, Function<Visit, Change> change) {
            actions.put(unused(path), change);
            return this;
        }

        /** Says where the search and the overview lead for an object with a name. */
        public Section objects(ObjectKind kind, Function<String, Link> linkByName) {
            objectLinks.put(kind, linkByName);
            return this;
        }

        /** Says where the overview leads for one topic of concern, if not to the object's own page. */
        public Section concerns(ObjectKind kind, String topic, Function<String, Link> linkByName) {
            concernLinks.put(new Topic(kind, topic), linkByName);
            return this;
        }
    }
}
