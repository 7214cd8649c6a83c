package dev.baton.console.page.limit;

import dev.baton.console.html.Link;
import dev.baton.console.operator.limit.LimitOperations;
import dev.baton.console.web.Routes;
import dev.baton.core.store.ObjectKind;

/** The addresses of the limiters' pages and actions. */
public final class LimitPages {
    static final String TITLE = "Limits";
    static final Link LIMITERS = Link.to("limits");

    /** Parameters. */
    static final String NAME = "name";

    static final String SUBJECT = "subject";
    static final String ONLY_BLOCKED = "blocked";

    private LimitPages() {}

    public static void addTo(Routes routes) {
        routes.section(TITLE, LIMITERS.path(), LimitersPage::show)
                .page("limiter", LimiterPage::show)
                .page("limit-subject", SubjectPage::show)
                .action("limit-reset", SubjectActions::reset)
                .action("limit-block", SubjectActions::block)
                .action("limit-unblock", SubjectActions::unblock)
                .objects(ObjectKind.LIMITER, LimitPages::limiter)
                .concerns(ObjectKind.LIMITER, LimitOperations.BLOCKS, LimitPages::blockedSubjects);
    }

    static Link limiter(String name) {
        return Link.to("limiter").with(NAME, name);
    }

    static Link blockedSubjects(String name) {
        return limiter(name).with(ONLY_BLOCKED, true);
    }

    /** Returns the subjects' page, still without its subject. */
    static Link anySubject(String name) {
        return Link.to("limit-subject").with(NAME, name);
    }

    static Link subject(String name, String subject) {
        return anySubject(name).with(SUBJECT, subject);
    }

    static Link reset(String name, String subject) {
        return Link.to("limit-reset").with(NAME, name).with(SUBJECT, subject);
    }

    static Link block(String name, String subject) {
        return Link.to("limit-block").with(NAME, name).with(SUBJECT, subject);
    }

    static Link unblock(String name, String subject) {
        return Link.to("limit-unblock").with(NAME, name).with(SUBJECT, subject);
    }
}
