package dev.baton.console.html;

import java.util.Locale;

/** What a colour says. Words always say it too. */
public enum Tone {
    NEUTRAL,
    INFO,
    GOOD,
    WARNING,
    BAD;

    /** Returns a component's class together with this tone's. */
    public String on(String componentClass) {
        return componentClass + " tone-" + name().toLowerCase(Locale.ROOT);
    }
}
