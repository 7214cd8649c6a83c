package dev.baton.console.web;

import static dev.baton.console.html.Components.NOTHING;
import static j2html.TagCreator.a;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;

import dev.baton.console.html.ActionForm;
import dev.baton.console.html.Components;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Tone;
import dev.baton.console.http.ConsoleResponse;
import dev.baton.console.http.Parameters;
import j2html.tags.DomContent;
import java.util.Optional;
import java.util.function.Function;

/**
 * Takes an action through its two posts. The first is answered with a question. The second has the answer, makes the change
 * and logs it. The script shows both replies without leaving the page, and without it they are pages of their own.
 */
final class Changes {
    /** The field in which the question's form sends back all the parameters that it was asked about. */
    private static final String CONFIRMED = "confirmed";

    private final Site site;
    private final Frame frame;
    private final ChangeLog log;

    Changes(Site site, Frame frame, ChangeLog log) {
        this.site = site;
        this.frame = frame;
        this.log = log;
    }

    ConsoleResponse handle(Function<Visit, Change> action, Link posted, Parameters form) {
        try {
            Optional<String> confirmed = form.first(CONFIRMED);
            if (confirmed.isEmpty()) {
                Link asked = new Link(posted.path(), ActionForm.parameters(posted.parameters(), form));
                return ask(action.apply(new Visit(site, asked)), asked);
            }
            Link answered = new Link(posted.path(), Parameters.parse(confirmed.get()));
            for (Field field : action.apply(new Visit(site, answered)).fields) {
                answered = answered.withAll(field.name(), form.all(field.name()));
            }
            return make(action.apply(new Visit(site, answered)), answered);
        } catch (RuntimeException e) {
            return frame.around(Failure.ofChange(e), Optional.empty());
        }
    }

    private ConsoleResponse ask(Change change, Link asked) {
        DomContent question = form(
                        h2(Formats.visible(change.question)).withId("question"),
                        change.consequence.isEmpty() ? NOTHING : p(change.consequence),
                        each(change.fields, Field::render),
                        frame.hiddenFields(),
                        Frame.hidden(CONFIRMED, asked.parameters().encode()),
                        div().withClass("form-error").attr("role", "alert"),
                        p("The change is under way. Leaving this page does not stop it.")
                                .withClass("form-progress"),
                        div(
                                        a("Cancel").withHref(Link.to("").href()).withClass("button cancel"),
                                        button(change.confirmation)
                                                .withClass((change.isDestructive ? Tone.BAD : Tone.INFO)
                                                        .on("button primary")))
                                .withClass("form-buttons"))
                .withId("confirmation")
                .withMethod("post")
                .withAction(Link.to(asked.path()).href());
        return reply("Confirm", question);
    }

    private ConsoleResponse make(Change change, Link answered) {
        String outcome;
        try {
            outcome = Formats.visible(change.work.get());
        } catch (RuntimeException e) {
            Failure failure = Failure.ofChange(e);
            log.failed(answered, failure);
            return frame.around(failure, Optional.empty());
        } finally {
            site.forgetReads();
        }
        log.made(answered, outcome);
        DomContent next = change.destination
                .get()
                .<DomContent>map(page -> a("Go on").withHref(page.href()).withId("destination"))
                .orElse(NOTHING);
        return reply("Done", div(Components.notice(Tone.GOOD, outcome, next)).withId("outcome"));
    }

    private ConsoleResponse reply(String title, DomContent content) {
        return frame.around(View.titled(title).add(content).withoutRefresh(), Status.OK, Optional.empty());
    }
}
