package dev.baton.console.web;

import static com.google.common.base.Preconditions.checkArgument;
import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.text;

import com.google.common.primitives.Longs;
import dev.baton.console.html.ActionForm;
import dev.baton.console.html.Components;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.Operator;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a page or an action is given: its parameters, the operator, and the components that depend on the address or on what
 * the console allows. It says nothing of who is asking, since a page is shared.
 *
 * <p>An {@link IllegalArgumentException} or a {@code Refusal} from a page or an action is shown to the user.
 */
public final class Visit {
    /** How many rows a page of a listing has. */
    public static final int PAGE_SIZE = 50;

    private static final String SEARCH = "q";
    private static final String CURSOR = "after";
    private static final DomContent HIDDEN = Components.badge(Tone.NEUTRAL, "hidden");

    private final Site site;
    private final Link here;

    Visit(Site site, Link here) {
        this.site = site;
        this.here = here;
    }

    public Operator operator() {
        return site.operator;
    }

    public Routes routes() {
        return site.routes;
    }

    public History history() {
        return site.history;
    }

    /** Returns this page's address, with all its parameters. */
    public Link here() {
        return here;
    }

    /** Returns a parameter, unless it is missing or empty. */
    public Optional<String> optional(String name) {
        return here.parameters().first(name).filter(value -> !value.isEmpty());
    }

    /** Returns a parameter that must be there, and may be empty. */
    public String required(String name) {
        return here.parameters()
                .first(name)
                .orElseThrow(() -> new IllegalArgumentException("The parameter " + name + " is missing"));
    }

    public long requiredNumber(String name) {
        Long number = Longs.tryParse(required(name).strip());
        if (number == null) {
            throw new IllegalArgumentException(name + " must be a whole number, but is \"" + required(name) + "\"");
        }
        return number;
    }

    /** Returns every value of a parameter, such as the keys of the ticked rows. */
    public List<String> all(String name) {
        return here.parameters().all(name);
    }

    /** Returns where this page of a listing starts, or nothing for its first page. */
    public Optional<String> cursor() {
        return optional(CURSOR);
    }

    /** Returns what to ask the catalog for: this page of the names that contain the parameter {@code q}. */
    public ListingQuery listingQuery() {
        return ListingQuery.first(PAGE_SIZE)
                .containing(optional(SEARCH).orElse(""))
                .after(cursor());
    }

    /** Returns the form that sets the search of {@link #listingQuery}. */
    public DomContent nameFilter() {
        return filter("Search", Field.text(SEARCH, "Name contains", ""));
    }

    /** As {@link #pager(Optional)}, with a remark if the catalog is still looking through the server's keys, or did so a while ago. */
    public DomContent pager(Listing<?> listing) {
        return each(whatMayBeMissing(listing), pager(listing.next()));
    }

    private static DomContent whatMayBeMissing(Listing<?> listing) {
        if (!listing.isComplete()) {
            return Components.notice(
                    Tone.INFO, "Still looking through the server's keys", text("More may appear here in a moment."));
        } else if (listing.isDated()) {
            return Components.notice(
                    Tone.INFO,
                    "Whatever is newer than " + Formats.duration(listing.age()) + " may be missing",
                    text("Looking through this server's keys takes a while, so it is done up to a minute apart."));
        }
        return Components.NOTHING;
    }

    /** Returns links to the first and the next page of a listing, as far as they lead elsewhere. */
    public DomContent pager(Optional<String> nextCursor) {
        if (cursor().isEmpty() && nextCursor.isEmpty()) {
            return Components.NOTHING;
        }
        return nav(
                        cursor().isEmpty() ? Components.NOTHING : pageLink("First page", "first", Optional.empty()),
                        nextCursor.isEmpty() ? Components.NOTHING : pageLink("Next page", "next", nextCursor))
                .withClass("pager")
                .attr("aria-label", "Pages");
    }

    private DomContent pageLink(String label, String relation, Optional<String> cursor) {
        return a(label).withHref(here.with(CURSOR, cursor).href())
                .withRel(relation)
                .withClass("button");
    }

    /** Returns a form that shows this page again from its start, with these parameters changed. */
    public DomContent filter(String buttonLabel, Field... fields) {
        return filter(here.without(CURSOR), buttonLabel, fields);
    }

    /** Returns a form that leads to a page, with these parameters added. */
    public DomContent filter(Link target, String buttonLabel, Field... fields) {
        Link kept = target;
        for (Field field : fields) {
            kept = kept.without(field.name());
        }
        Stream<DomContent> controls = Stream.of(fields)
                .map(field -> optional(field.name()).map(field::withInitial).orElse(field))
                .map(Field::render);
        return form(
                        KeptParameters.hiddenFields(kept.parameters()),
                        each(controls),
                        TagCreator.button(buttonLabel).withClass("button"))
                .withAction(Link.to(target.path()).href())
                .withClass("filter")
                .attr("role", "search");
    }

    /** Returns a button that starts an action, or nothing in a read-only console. */
    public DomContent button(String label, Link action) {
        return ifWritable(ActionForm.button(label, action, Tone.NEUTRAL));
    }

    /** As {@link #button}, for an action that destroys something. */
    public DomContent dangerButton(String label, Link action) {
        return ifWritable(ActionForm.button(label, action, Tone.BAD));
    }

    /** Returns a button for {@code Table.selectable}. Its action finds the rows' keys in {@code all(parameter)}. */
    public DomContent selectionButton(String label, Link action, String parameter) {
        return ifWritable(ActionForm.selectionButton(label, action, parameter, Tone.NEUTRAL));
    }

    /** As {@link #selectionButton}, for an action that destroys something. */
    public DomContent dangerSelectionButton(String label, Link action, String parameter) {
        return ifWritable(ActionForm.selectionButton(label, action, parameter, Tone.BAD));
    }

    private DomContent ifWritable(DomContent control) {
        return site.options.isReadOnly() ? Components.NOTHING : control;
    }

    public boolean hidesPayloads() {
        return site.options.hidesPayloads();
    }

    /** Returns a block with a payload, a result or a header's value, unless this console hides those. */
    public DomContent payload(String content) {
        return hidesPayloads() ? HIDDEN : Components.codeBlock(content);
    }

    /** As {@link #payload}, cut to a line. */
    public DomContent payloadExcerpt(String content) {
        return hidesPayloads() ? HIDDEN : Components.excerpt(content);
    }

    /** Returns a parameter that is matched against payloads. It is refused where they are hidden: it could spell them out. */
    public Optional<String> payloadFilter(String name) {
        checkArgument(
                !hidesPayloads() || optional(name).isEmpty(),
                "This console hides payloads, so it does not search them");
        return optional(name);
    }

    /**
     * Reads something costly at most once in ten seconds, for all pages together. A change makes it read anew. A page's whole
     * view is shared for two seconds anyway, so most pages need not call this.
     */
    public <T> T shared(String key, Class<T> type, Supplier<T> read) {
        return shared(key, type, read, value -> true);
    }

    /** As {@link #shared(String, Class, Supplier)}, where some results should be read again at the next refresh. */
    public <T> T shared(String key, Class<T> type, Supplier<T> read, Predicate<T> isWorthKeeping) {
        String typedKey = type.getName() + " " + key;
        T value = type.cast(site.costlyReads.get(typedKey, read));
        if (!isWorthKeeping.test(value)) {
            site.costlyReads.forget(typedKey);
        }
        return value;
    }
}
