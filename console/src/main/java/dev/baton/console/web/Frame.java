package dev.baton.console.web;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.button;
import static j2html.TagCreator.dialog;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.img;
import static j2html.TagCreator.input;
import static j2html.TagCreator.link;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.script;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;

import dev.baton.console.html.ActionForm;
import dev.baton.console.html.Components;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Tone;
import dev.baton.console.http.ConsoleRequest;
import dev.baton.console.http.ConsoleResponse;
import j2html.tags.DomContent;
import java.util.Optional;

/** What is around every page, for one request: the menu, the search, the connection's state, and the forms' tokens. */
final class Frame {
    private final Site site;
    private final ConsoleRequest request;
    private final CsrfToken token;
    private final Optional<String> signedIn;

    Frame(Site site, ConsoleRequest request, CsrfToken token, Optional<String> signedIn) {
        this.site = site;
        this.request = request;
        this.token = token;
        this.signedIn = signedIn;
    }

    ConsoleResponse around(View view, Status status, Optional<Routes.Section> section) {
        DomContent page = main(heading(view))
                .with(view.content)
                .withId("page")
                .attr("tabindex", "-1")
                .attr("data-status", status.code)
                .condAttr(view.isLive, "data-live", "true");
        DomContent content = each(
                a("Skip to the content").withHref("#page").withClass("skip-link"),
                div(brand(), siteTitle(), menu(section), modes(), preferences()).withClass("sidebar"),
                div(toolbar(view), div().withId("outage").attr("role", "alert"), page)
                        .withClass("workspace"),
                form(hiddenFields()).withId(ActionForm.ID).withMethod("post"),
                dialog().withId("dialog").attr("aria-labelledby", "question"),
                div().withId("toast").attr("role", "status"));
        return document(status, view.title, content);
    }

    /** An outage may end, so its page goes on refreshing. So does that of an object which is not there yet. */
    ConsoleResponse around(Failure failure, Optional<Routes.Section> section) {
        boolean isOutage = failure.status() == Status.UNAVAILABLE;
        Tone tone = failure.status() == Status.NOT_FOUND ? Tone.NEUTRAL : Tone.BAD;
        View view = View.titled(failure.headline())
                .add(div(Components.notice(
                                tone,
                                failure.explanation(),
                                isOutage ? text("This page comes back by itself when the server does.") : NOTHING))
                        .withId("failure"));
        boolean mayPass = section.isPresent() && (isOutage || failure.status() == Status.NOT_FOUND);
        return around(mayPass ? view : view.withoutRefresh(), failure.status(), section);
    }

    /** Returns a whole document with nothing but this in its body. */
    ConsoleResponse document(Status status, String pageTitle, DomContent content) {
        DomContent head = head(
                meta().withCharset("utf-8"),
                meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                title(Formats.visible(pageTitle) + " · Baton"),
                link().withRel("icon").withHref(Asset.ICON.href()),
                link().withRel("stylesheet").withHref(Asset.STYLESHEET.href()),
                script().withSrc(Asset.SCRIPT.href()));
        return token.keepIn(Responses.html(status, html(head, body(content)).withLang("en")));
    }

    /** Returns what every form that is posted must have. */
    DomContent hiddenFields() {
        return each(
                hidden(CsrfToken.FIELD, token.next()),
                each(request.applicationFields().entrySet(), field -> hidden(field.getKey(), field.getValue())));
    }

    static DomContent hidden(String name, String value) {
        return input().withType("hidden").withName(name).withValue(value);
    }

    static DomContent brand() {
        return a(img().withSrc(Asset.ICON.href()).withAlt(""), span("Baton"))
                .withHref(Link.to("").href())
                .withClass("brand");
    }

    private DomContent siteTitle() {
        return site.options.title().isEmpty()
                ? NOTHING
                : p(site.options.title()).withClass("site-title");
    }

    private DomContent menu(Optional<Routes.Section> current) {
        return nav(each(
                        site.routes.sections(),
                        section -> a(MenuIcons.of(section.title), span(section.title))
                                .withHref(section.link.href())
                                .condAttr(current.equals(Optional.of(section)), "aria-current", "page")))
                .withClass("menu")
                .attr("aria-label", "Sections");
    }

    private DomContent modes() {
        Site.Options options = site.options;
        return div(
                        options.isReadOnly() ? badge(Tone.INFO, "Read-only") : NOTHING,
                        options.hidesPayloads() ? badge(Tone.INFO, "Payloads hidden") : NOTHING)
                .withClass("modes");
    }

    private DomContent preferences() {
        DomContent signOut = signedIn.<DomContent>map(user -> form(
                                hiddenFields(),
                                button("Sign out")
                                        .withTitle("Signed in as " + Formats.visible(user))
                                        .withClass("quiet-button"))
                        .withMethod("post")
                        .withAction(Link.to(SignIn.SIGN_OUT).href()))
                .orElse(NOTHING);
        return div(button("Light / dark").withId("theme").withClass("quiet-button needs-script"), signOut)
                .withClass("preferences");
    }

    private DomContent toolbar(View view) {
        DomContent search = form(input().withType("search")
                        .withId("search")
                        .withName("q")
                        .withPlaceholder("Find a name")
                        .attr("aria-label", "Search by name")
                        .attr("aria-keyshortcuts", "/")
                        .attr("autocomplete", "off"))
                .withAction(Link.to("search").href())
                .attr("role", "search");
        DomContent state =
                Components.connectionBadge(site.operator.baton().state().status());
        return header(
                        search,
                        a(state).withHref(Link.to("").href()).withId("connection"),
                        view.isLive
                                ? button("Freeze")
                                        .withTitle("Stop or start the live refresh")
                                        .withId("live")
                                        .withClass("button needs-script")
                                : NOTHING)
                .withClass("toolbar");
    }

    private static DomContent heading(View view) {
        DomContent trail = view.parents.isEmpty()
                ? NOTHING
                : nav(each(view.parents, parent -> Components.link(parent.link(), parent.label())))
                        .withClass("trail")
                        .attr("aria-label", "Pages above this one");
        return header(
                        div(
                                trail,
                                div(h1(Formats.name(view.title)))
                                        .with(view.badges)
                                        .withClass("inline"),
                                view.description.isEmpty() ? NOTHING : p(view.description)),
                        div().with(view.buttons).withClass("inline"))
                .withClass("page-heading");
    }
}
