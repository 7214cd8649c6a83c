package dev.baton.console.page.lock;

import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.lock.LockReport;
import dev.baton.console.web.Visit;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ObjectKind;
import dev.baton.lock.LockStatus.Holder;
import j2html.tags.DomContent;
import java.util.Optional;

/** What several of these pages show in the same way. */
final class LockParts {
    private LockParts() {}

    /** Returns a name above its host and process. Where the name is the process, the host takes its place. */
    static DomContent who(String name, Optional<String> process) {
        if (process.isEmpty()) {
            return twoLines(Formats.name(name), text("process not recorded by version 0.1"));
        }
        String pidAtHost = process.get();
        int at = pidAtHost.indexOf('@');
        String pid = "process " + pidAtHost.substring(0, Math.max(at, 0));
        DomContent host = Formats.name(pidAtHost.substring(at + 1));
        return name.equals(pidAtHost)
                ? twoLines(host, text(pid))
                : twoLines(Formats.name(name), each(text(pid + " on "), host));
    }

    static DomContent role(LockReport lock, Holder holder) {
        Tone tone = switch (holder.state()) {
            case HELD -> Tone.GOOD;
            case MINIMUM_HOLD -> Tone.INFO;
            case REVOKED -> Tone.WARNING;
        };
        return badge(tone, lock.roleOf(holder));
    }

    static String kindOf(LockReport lock) {
        return lock.kind() == ObjectKind.RWLOCK
                ? "read-write lock"
                : lock.kind().word();
    }

    /** Returns a listing's table and pager. One with no rows says that there are none only if all have just been looked at. */
    static <T> DomContent listing(Visit visit, Listing<T> listing, Table<T> table, String none, String hint) {
        if (listing.next().isPresent()) {
            table.whenEmpty("None among these names", "The next page goes on looking.");
        } else if (!listing.isComplete() || listing.isDated()) {
            table.whenEmpty("None found so far", "");
        } else if (visit.cursor().isPresent()) {
            table.whenEmpty("None among these names", "");
        } else if (visit.optional("q").isPresent()) {
            table.whenEmpty("None in use has such a name", hint);
        } else {
            table.whenEmpty(none, hint);
        }
        return each(visit.nameFilter(), table.render(), visit.pager(listing));
    }
}
