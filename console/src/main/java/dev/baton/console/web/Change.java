package dev.baton.console.web;

import dev.baton.console.html.Field;
import dev.baton.console.html.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A change that an operator has asked for: the question that comes first, and what to do on a yes. */
public final class Change {
    final String question;
    final String confirmation;
    final Supplier<String> work;
    final List<Field> fields = new ArrayList<>();
    String consequence = "";
    boolean isDestructive;
    Supplier<Optional<Link>> destination = Optional::empty;

    private Change(String question, String confirmation, Supplier<String> work) {
        this.question = question;
        this.confirmation = confirmation;
        this.work = work;
    }

    /**
     * Describes a change, and does not make it.
     *
     * @param question such as "Pause the queue mail?"
     * @param confirmation the label of the button that says yes, such as "Pause"
     * @param work makes the change, and returns a sentence that says what it did. That is shown and logged, so it has no
     *     payload in it
     */
    public static Change of(String question, String confirmation, Supplier<String> work) {
        return new Change(question, confirmation, work);
    }

    /** Sets a sentence or two on what will follow. */
    public Change explainedBy(String sentences) {
        consequence = sentences;
        return this;
    }

    /** Marks a change that cannot be undone. */
    public Change destructive() {
        isDestructive = true;
        return this;
    }

    /** Asks for a value along with the question. The work reads it from its {@link Visit}, as any parameter. */
    public Change asking(Field field) {
        fields.add(field);
        return this;
    }

    /** Leads to another page afterwards, where the present one would have nothing left to show. */
    public Change thenGoTo(Link page) {
        return thenMaybeGoTo(() -> Optional.of(page));
    }

    /** As {@link #thenGoTo}, where that depends on what the work has done. */
    public Change thenMaybeGoTo(Supplier<Optional<Link>> page) {
        destination = page;
        return this;
    }
}
